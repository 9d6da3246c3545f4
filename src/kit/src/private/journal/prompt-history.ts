import {existsSync, readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {digestOf} from '../digest.ts'
import {stateFiles} from '../storage/confined-folder.ts'

/** Something typed into the chat, already redacted. */
export interface StoredPrompt {
  readonly sessionId: string
  readonly text: string
}

const KEPT = 500

const folderOf = (stateFolder: string): string => join(stateFolder, 'prompts')
const linesAt = (path: string): string[] => (existsSync(path) ? readFileSync(path, 'utf8') : '').split('\n')
const lineOf = ({sessionId, text}: StoredPrompt): string => `${JSON.stringify({version: 1, sessionId, text})}\n`

function promptIn(line: string): StoredPrompt[] {
  try {
    const {version, sessionId, text} = JSON.parse(line)
    return version === 1 && typeof text === 'string' ? [{sessionId, text}] : []
  } catch {
    // A torn line costs that line alone.
    return []
  }
}

const promptsPath = (stateFolder: string, workspace: string): string =>
  join(folderOf(stateFolder), `${digestOf(workspace).slice(-32)}.jsonl`)

/** The latest first, each once. A file that has grown long, or ends in a torn line, is written afresh. */
export function readPrompts(state: string, workspace: string): string[] {
  const path = promptsPath(state, workspace)
  const lines = linesAt(path)
  const latest = new Map<string, StoredPrompt>()
  for (const prompt of lines.flatMap(promptIn).reverse()) {
    if (latest.size < KEPT && !latest.has(prompt.text)) latest.set(prompt.text, prompt)
  }
  if (lines.length > 2 * KEPT || lines.at(-1))
    stateFiles({state}).replace(path, [...latest.values()].reverse().map(lineOf).join(''))
  return [...latest.keys()]
}

export function appendPrompt(state: string, workspace: string, prompt: StoredPrompt): void {
  stateFiles({state}).append(promptsPath(state, workspace), lineOf(prompt))
}

/** Takes out what was typed in these sessions, in every workspace. */
export function forgetPrompts(stateFolder: string, sessionIds: readonly string[]): void {
  const folder = folderOf(stateFolder)
  const forgotten = new Set(sessionIds)
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const lines = linesAt(join(folder, name))
    const kept = lines.filter((line) => !promptIn(line).some(({sessionId}) => forgotten.has(sessionId)))
    if (kept.length < lines.length) stateFiles({state: stateFolder}).replace(join(folder, name), kept.join('\n'))
  }
}
