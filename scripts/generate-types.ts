// Writes src/contracts/src/generated from schemas/. CI runs it and fails if anything changes.
import {mkdirSync, rmSync, writeFileSync} from 'node:fs'
import {dirname, join, posix} from 'node:path'
import {compile} from 'json-schema-to-typescript'
import {filesUnder, type Json, readJson, ROOT} from './packages.ts'
import {SCHEMAS} from './schemas.ts'

const OUTPUT = join(ROOT, 'src/contracts/src/generated')

const pascalCase = (words: string): string => words.replace(/(?:^|[ -])(.)/g, (_, first) => first.toUpperCase())

/** A reference to a titled schema in another file becomes an import; any other is copied in. */
function linked(node: Json, from: string, file: string, imports: Set<string>): Json {
  if (Array.isArray(node)) return node.map((item) => linked(item, from, file, imports))
  if (node === null || typeof node !== 'object') return node
  const {$ref, ...rest} = node
  const siblings = Object.fromEntries(Object.entries(rest).map(([key, v]) => [key, linked(v, from, file, imports)]))
  if (typeof $ref !== 'string') return siblings

  const [relative, pointer = ''] = $ref.split('#')
  const targetFile = relative ? posix.join(posix.dirname(from), relative) : from
  const steps = pointer.split('/').slice(1)
  const target = steps.reduce((schema, step) => schema[step], readJson(join(SCHEMAS, targetFile)))
  if (!target.title) return {...linked(target, targetFile, file, imports), ...siblings}
  if (targetFile !== file) {
    const path = posix.relative(posix.dirname(file), targetFile).replace(/\.json$/, '.ts')
    imports.add(`import type {${target.title}} from '${path.startsWith('.') ? path : `./${path}`}'`)
  }
  return {tsType: target.title, ...siblings}
}

/** The schemas in a file that each get a named type. */
function namedSchemas(schema: Json, file: string): Json[] {
  const definitions = Object.values<Json>(schema.$defs ?? {}).filter((definition) => definition.title)
  if (!file.startsWith('commands/')) return schema.title ? [{...schema, $defs: undefined}, ...definitions] : definitions

  const {input, result} = schema.properties
  // Validation fills in defaults, so a command always sees those properties.
  const defaulted = Object.keys(input.properties ?? {}).filter((name) => 'default' in input.properties[name])
  const name = pascalCase(schema.title)
  return [
    {...input, title: `${name}Input`, required: [...(input.required ?? []), ...defaulted]},
    {...result, title: `${name}Result`},
    ...definitions,
  ]
}

async function typesOf(file: string): Promise<string> {
  const imports = new Set<string>()
  const schema = linked(readJson(join(SCHEMAS, file)), file, file, imports)
  const style = readJson(join(ROOT, '.prettierrc.json'))
  const options = {bannerComment: '', additionalProperties: false, ignoreMinAndMaxItems: true, style}
  const types = await Promise.all(namedSchemas(schema, file).map((named) => compile(named, named.title, options)))
  const banner = `// Generated from schemas/${file} by \`npm run generate\`.`
  return `${[[banner, ...[...imports].sort()].join('\n'), ...types.map((type) => type.trimEnd())].join('\n\n')}\n`
}

const files = filesUnder(SCHEMAS, '.json')
const sources = await Promise.all(files.map(async (file) => [file, await typesOf(file)] as const))
rmSync(OUTPUT, {recursive: true, force: true})
for (const [file, source] of sources) {
  const path = join(OUTPUT, file.replace(/\.json$/, '.ts'))
  mkdirSync(dirname(path), {recursive: true})
  writeFileSync(path, source)
}
