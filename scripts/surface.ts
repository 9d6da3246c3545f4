// The public surface as one line for each promise, so that a lost one shows as a lost line.
import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import ts from 'typescript'
import {inputLabel} from '../src/contracts/src/base-command.ts'
import {filesUnder, type Json, ROOT} from './packages.ts'
import {SCHEMAS, selfContained} from './schemas.ts'

const CONTRACTS = join(ROOT, 'src/contracts/src')

export const PROMISED_SURFACE = join(ROOT, 'fixtures/promises/surface.txt')

export const readPromised = (): string[] => readFileSync(PROMISED_SURFACE, 'utf8').split('\n').filter(Boolean)

/** Each field under `path`, with its type and the values that it may take. */
function fieldsOf(schema: Json, path: string): string[] {
  if (typeof schema !== 'object') return []
  const variants: Json[] = [schema.allOf, schema.anyOf, schema.oneOf].flatMap((list) => list ?? [])
  const tagOf = ({properties}: Json): string | undefined => properties?.kind?.const ?? properties?.type?.const
  return [
    ...[schema.type ?? []].flat().flatMap((type) => (type === 'object' ? [] : `${path}: ${type}`)),
    ...(schema.enum ?? []).map((value: unknown) => `${path} = ${value}`),
    ...variants.flatMap((variant) => fieldsOf(variant, tagOf(variant) ? `${path}(${tagOf(variant)})` : path)),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => {
      const inner = fieldsOf(field, `${path}.${name}`)
      return inner.length > 0 ? inner : `${path}.${name}`
    }),
    ...fieldsOf(schema.items, `${path}[]`),
    ...fieldsOf(schema.additionalProperties, `${path}.*`),
  ]
}

function commandLines(schema: Json): string[] {
  const {title, properties} = schema
  const inputs = Object.entries<Json>(properties.input.properties ?? {})
  const positions = inputs.filter(([, input]) => input['x-argument']).map(([name]) => name)
  return [
    title,
    ...inputs.flatMap(([name, input]) => {
      const position = input['x-argument'] ? ` (argument ${positions.indexOf(name) + 1})` : ''
      const label = `${title} ${inputLabel(schema, name)}${position}`
      return [
        ...fieldsOf(input, label),
        ...(input['x-short'] ? [`${label} as -${input['x-short']}`] : []),
        ...(properties.input.required?.includes(name) ? [] : [`${label} is optional`]),
      ]
    }),
    ...fieldsOf(properties.result, `${title} → result`),
  ].map((line) => `command ${line}`)
}

/** The exported interfaces' members, and the words of unions such as the error codes. */
function contractLines(file: string): string[] {
  const source = ts.createSourceFile(file, readFileSync(join(CONTRACTS, file), 'utf8'), ts.ScriptTarget.Latest, true)
  const statements = source.statements.flatMap((statement) =>
    ts.isModuleDeclaration(statement) && statement.body && ts.isModuleBlock(statement.body)
      ? statement.body.statements
      : statement,
  )
  return statements.flatMap((statement) => {
    if (!ts.isInterfaceDeclaration(statement) && !ts.isTypeAliasDeclaration(statement)) return []
    const name = `contract ${statement.name.text}`
    // An interface that was renamed keeps its promises under its alias.
    const target = ts.isTypeAliasDeclaration(statement) ? statement.type.getText() : statement.name.text
    const members = statements.filter(ts.isInterfaceDeclaration).find((each) => each.name.text === target)?.members
    const memberLines = members?.map((member) => `${name}.${member.name?.getText()}`) ?? []
    if (ts.isInterfaceDeclaration(statement)) return memberLines
    const words = ts.isUnionTypeNode(statement.type) ? statement.type.types.filter(ts.isLiteralTypeNode) : []
    return [name, ...memberLines, ...words.map((word) => `${name} = ${word.getText()}`)]
  })
}

export async function presentSurface(): Promise<string[]> {
  const schemasIn = (folder: string): Promise<(readonly [string, Json])[]> =>
    Promise.all(
      filesUnder(join(SCHEMAS, folder), '.json').map(
        async (file) => [file, await selfContained(`${folder}/${file}`)] as const,
      ),
    )
  const lines = [
    ...(await schemasIn('commands')).flatMap(([, schema]) => commandLines(schema)),
    ...(await schemasIn('records')).flatMap(([file, schema]) =>
      fieldsOf(schema, `record ${file.replace('.json', '')}`),
    ),
    ...filesUnder(CONTRACTS, '.ts').flatMap((file) => (file.startsWith('generated/') ? [] : contractLines(file))),
  ]
  return [...new Set(lines)].sort()
}
