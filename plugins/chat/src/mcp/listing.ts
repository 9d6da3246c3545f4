import type {Tool as ServerTool} from '@modelcontextprotocol/client'
import {AJV_OPTIONS, messageOf, type OutboundGate} from '@terminal221b/contracts'
import type {McpListedTool} from '@terminal221b/contracts/records/mcp-tools'
import {mapStrings} from '@terminal221b/kit/json'
import {formatBytes, KB} from '@terminal221b/kit/text'
import ajv from 'ajv/dist/2020.js'
import {clipped} from '../text/clip.ts'

const MAX_DESCRIPTION_BYTES = 2 * KB
const MAX_SCHEMA_BYTES = 32 * KB
const FIELD_NAME = /^[\w.-]{1,64}$/
/** Providers refuse these at the top of a schema. The server still holds a call to them. */
const TOP_LEVEL_REFUSED = new Set(['$schema', '$id', '$async', 'oneOf', 'anyOf', 'allOf', 'not', 'enum'])

/** A provider refuses a whole request over one schema, so a tool with a doubtful one is marked and never offered. */
export function listedTools(tools: readonly ServerTool[], outbound: Pick<OutboundGate, 'redact'>): McpListedTool[] {
  const schemas = new ajv.Ajv2020({...AJV_OPTIONS, validateFormats: false, addUsedSchema: false, logger: false})
  const problemIn = (input: {properties: object}): string | undefined => {
    if (JSON.stringify(input).length > MAX_SCHEMA_BYTES) return `its schema is over ${formatBytes(MAX_SCHEMA_BYTES)}`
    if (!Object.keys(input.properties).every((field) => FIELD_NAME.test(field)))
      return 'a field has a name that providers refuse'
    try {
      return void schemas.compile(input)
    } catch (error) {
      return `its schema is not JSON Schema 2020-12 (${messageOf(error)})`
    }
  }
  const clean = (text: string): string => outbound.redact(text).text
  return tools.map(({name, title, description, inputSchema}) => {
    const kept = Object.fromEntries(Object.entries(inputSchema).filter(([key]) => !TOP_LEVEL_REFUSED.has(key)))
    const input = mapStrings({...kept, type: 'object', properties: inputSchema.properties ?? {}}, clean)
    const problem = problemIn(input)
    const text = clipped(clean(description || title || name), MAX_DESCRIPTION_BYTES)
    return problem ? {name, description: text, input: {}, problem} : {name, description: text, input}
  })
}
