// Writes docs/reference/settings.md from the config's schema.
import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {plainInMarkdown} from './markdown.ts'
import {type Json, ROOT} from './packages.ts'
import {selfContained} from './schemas.ts'

const INTRODUCTION = `# Settings

Generated from \`schemas/records/config.json\` by \`npm run generate\`. [config.md](../guides/config.md) says how to set them.

| Setting | Type | Meaning |
|---|---|---|`

function typeOf(schema: Json): string {
  if (schema.enum) return schema.enum.map((choice: string) => `\`${choice}\``).join(', ')
  return schema.type === 'array'
    ? `list of ${schema.items?.enum ? typeOf(schema.items) : `${schema.items?.type}s`}`
    : (schema.type ?? 'any')
}

function rowsOf(name: string, schema: Json): string[] {
  const named = Object.entries<Json>(schema.properties ?? {})
  const children =
    typeof schema.additionalProperties === 'object' ? [...named, ['NAME', schema.additionalProperties]] : named
  const row = `| \`${name}\` | ${typeOf(schema)} | ${plainInMarkdown(schema.description)} |`
  const isWorthARow = children.length === 0 || schema.description
  return [...(isWorthARow ? [row] : []), ...children.flatMap(([key, child]) => rowsOf(`${name}.${key}`, child))]
}

const {properties} = await selfContained('records/config.json')
const settings = Object.entries<Json>(properties).filter(([name]) => !['$schema', 'version'].includes(name))
writeFileSync(
  join(ROOT, 'docs/reference/settings.md'),
  `${[INTRODUCTION, ...settings.flatMap((setting) => rowsOf(...setting))].join('\n')}\n`,
)
