import {join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import type {McpListedTool, McpToolList} from '@terminal221b/contracts/records/mcp-tools'
import validateList from '@terminal221b/contracts/validators/mcp-tools'
import {sha256Hex} from '@terminal221b/kit/digest'
import {jsonText, readJsonFile} from '@terminal221b/kit/json'
import {stateFiles} from '@terminal221b/kit/storage'
import {type Definition, usesWorkspace} from './definition.ts'

/** Under the state folder, which the sandbox hides: a model reads these descriptions, so no command may write them. */
function cachePath(definition: Definition, {directories, workspace}: RunContext): string {
  const {name, command, args, cwd, env, url, headers} = definition
  const identity = [name, command, args, cwd, env, url, headers, usesWorkspace(definition) && workspace.root]
  return join(directories.state, 'mcp', `${sha256Hex(JSON.stringify(identity))}.json`)
}

export function cachedTools(definition: Definition, context: RunContext): McpListedTool[] | undefined {
  try {
    const list = readJsonFile(cachePath(definition, context))
    return validateList(list) ? list.tools : undefined
  } catch {
    // Missing or damaged, it is made again when the server starts.
    return undefined
  }
}

export function cacheTools(definition: Definition, tools: McpListedTool[], context: RunContext): void {
  const list: McpToolList = {version: 1, tools}
  stateFiles(context.directories).replace(cachePath(definition, context), jsonText(list))
}
