import {readdirSync, readFileSync} from 'node:fs'
import {createRequire} from 'node:module'
import {dirname, join, relative, sep} from 'node:path'
import {API_VERSION} from '@terminal221b/contracts'
import type {PluginKind} from '@terminal221b/contracts/commands/plugins-create'
import {jsonText} from '@terminal221b/kit/json'
import {type Kind, KINDS} from './kinds.ts'

const TYPES = 'contracts/terminal221b.d.ts'

function packageOf(name: string, {point, module, description}: Kind): object {
  const offers = point ? {contributes: {[point]: {[name]: `./${module}`}}} : {commands: './commands'}
  return {
    name,
    version: '0.1.0',
    description,
    keywords: ['terminal221b-plugin'],
    type: 'module',
    engines: {node: '>=20.19'},
    scripts: {test: 'node --test', typecheck: 'tsc'},
    oclif: {},
    terminal221b: {apiVersion: API_VERSION, ...offers},
    devDependencies: {'@types/node': '^20.19.0', typescript: '~6.0.0'},
  }
}

const TSCONFIG = {
  compilerOptions: {target: 'ES2023', module: 'NodeNext', types: ['node'], strict: true, checkJs: true, noEmit: true},
  exclude: ['node_modules', 'samples', '**/*.test.js'],
}

function readme(name: string, kind: PluginKind, {module, description, firstUse, files}: Kind): string {
  const rows = Object.entries({[module]: `The ${kind}`, ...files, [TYPES]: 'The types of everything that it is given'})
  return `# ${name}

A ${kind} plugin for terminal221b. ${description}.

From the folder above this one:

\`\`\`sh
terminal221b plugins link ./${name}
terminal221b ${firstUse}
\`\`\`

An edit takes effect at the next command. \`terminal221b plugins uninstall ${name}\` removes the link.

| File | Holds |
|---|---|
${rows.map(([file, holds]) => `| \`${file}\` | ${holds} |`).join('\n')}

## Checking it

\`\`\`sh
node --test
terminal221b plugins verify .
npm install && npm run typecheck   # optional: the only step that installs anything
\`\`\`

## Sharing it

\`npm pack\` makes a tarball for \`terminal221b plugins install ./${name}-0.1.0.tgz\`. It runs with its user's rights.
`
}

/** A new plugin's files, by path. */
export function scaffold(name: string, kind: PluginKind): Record<string, string> {
  const about = KINDS[kind](name)
  const assets = dirname(dirname(createRequire(import.meta.url).resolve(`#assets/${TYPES}`)))
  const templates = join(assets, 'templates', kind)
  const constant = name.toUpperCase().replaceAll('-', '_')
  const filled = (text: string): string => text.replaceAll('__NAME__', name).replaceAll('__CONSTANT__', constant)
  const sources = readdirSync(templates, {recursive: true, withFileTypes: true})
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [filled(relative(templates, path).replaceAll(sep, '/')), filled(readFileSync(path, 'utf8'))])
  const contracts = [TYPES, ...(about.record ? [`contracts/${about.record}.schema.json`] : [])]
  return {
    ...Object.fromEntries(sources),
    ...Object.fromEntries(contracts.map((path) => [path, readFileSync(join(assets, path), 'utf8')])),
    'package.json': jsonText(packageOf(name, about)),
    'tsconfig.json': jsonText(TSCONFIG),
    'README.md': readme(name, kind, about),
    '.gitignore': 'node_modules/\n*.tgz\n',
  }
}
