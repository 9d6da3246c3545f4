// Writes what `plugins create` copies into a new plugin: the contracts as one declaration file, and two record schemas.
import {createHash} from 'node:crypto'
import {existsSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs'
import {join, posix} from 'node:path'
import {ROOT} from './packages.ts'
import {selfContained} from './schemas.ts'

const PACKAGE = '@terminal221b/contracts'
const SOURCES = join(ROOT, 'src/contracts/src')
const CACHE = join(ROOT, 'src/contracts/dist/declarations')
const RELATIVE_IMPORT = /(?<=from |module )['"](\.[^'"]+\.ts)['"]/g

const moduleName = (path: string): string =>
  path === 'index.ts' ? PACKAGE : `${PACKAGE}/${path.replace(/^generated\/|\.ts$/g, '')}`

/** The index and all that it imports, by path. */
function publicSources(): Map<string, string> {
  // A plugin gets no code from the contracts, so only types are exported. Those about validation would need Ajv's.
  const index = readFileSync(join(SOURCES, 'index.ts'), 'utf8')
    .replace(/.*(validation|usage)\.ts.*\n/g, '')
    .replaceAll('export *', 'export type *')
  const sources = new Map([['index.ts', index]])
  for (const [path, text] of sources) {
    for (const [, target = ''] of text.matchAll(RELATIVE_IMPORT)) {
      const imported = posix.join(posix.dirname(path), target)
      if (!sources.has(imported)) sources.set(imported, readFileSync(join(SOURCES, imported), 'utf8'))
    }
  }
  return sources
}

async function moduleBlock(path: string, source: string): Promise<string> {
  const {default: typescript} = await import('typescript')
  const body = typescript
    .transpileDeclaration(source, {fileName: path})
    .outputText.replace(RELATIVE_IMPORT, (_, target) => `'${moduleName(posix.join(posix.dirname(path), target))}'`)
    .replace(/^(export )?declare /gm, '$1')
    .replace(/^(?=.)/gm, '    ')
  return `declare module '${moduleName(path)}' {\n${body}}\n`
}

/** Loading TypeScript would double the build's time, so each module is kept until its source changes. */
async function cachedBlock([path, source]: [string, string]): Promise<string> {
  const key = createHash('sha256')
    .update(readFileSync(import.meta.filename))
    .update(path)
    .update(source)
    .digest('hex')
  const file = join(CACHE, key)
  if (!existsSync(file)) writeFileSync(file, await moduleBlock(path, source))
  return readFileSync(file, 'utf8')
}

/** `root` is that of a checkout or an installation. */
export async function writeAuthoringFiles(root: string): Promise<void> {
  const output = join(root, 'plugins/setup/dist/assets/contracts')
  for (const folder of [CACHE, output]) mkdirSync(folder, {recursive: true})
  const blocks = await Promise.all([...publicSources()].map(cachedBlock))
  const heading = "// terminal221b's contracts. These are types only: nothing here can be imported at run time.\n"
  writeFileSync(join(output, 'terminal221b.d.ts'), [heading, ...blocks].join('\n'))
  for (const name of ['finding', 'message']) {
    const schema = await selfContained(`records/${name}.json`)
    writeFileSync(join(output, `${name}.schema.json`), `${JSON.stringify(schema, undefined, 2)}\n`)
  }
}
