import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {type RunContext, validated} from '@terminal221b/contracts'
import type {Baseline} from '@terminal221b/contracts/records/baseline'
import validateBaseline from '@terminal221b/contracts/validators/baseline'
import {MAX_JSON_BYTES, parseJson, readJsonFile} from '../storage/json-file.ts'

export type BaselineEntry = Baseline['findings'][number]

/** Relative to the workspace. */
export const BASELINE_PATH = '.terminal221b/baseline.json'

/** The baseline in `file`, or else the workspace's own, which is empty if there is none. */
export async function readBaseline({workspace}: RunContext, file?: string): Promise<Baseline> {
  const {remote, root} = workspace
  if (file === undefined && !(remote ? await remote.files.stat(BASELINE_PATH) : existsSync(join(root, BASELINE_PATH))))
    return {version: 1, findings: []}
  const stored =
    file === undefined
      ? parseJson(await workspace.read(BASELINE_PATH, MAX_JSON_BYTES), BASELINE_PATH)
      : readJsonFile(file)
  return validated(validateBaseline, stored, {
    name: file ?? BASELINE_PATH,
    code: 'invalid_input',
    suggestions: ['Repair it, or delete it and run: terminal221b security baseline'],
  })
}
