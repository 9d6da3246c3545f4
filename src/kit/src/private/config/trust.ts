import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {Directories} from '@terminal221b/contracts'
import type {TrustRecord} from '@terminal221b/contracts/records/trust'
import validateTrust from '@terminal221b/contracts/validators/trust'
import {digestOf, sha256Hex} from '../digest.ts'
import {stateFiles} from '../storage/confined-folder.ts'
import {jsonText, readJsonFile} from '../storage/json-file.ts'
import {type ProjectSkills, projectSkills} from './project-skills.ts'

/** What a project's trust is bound to: its config, and every file of its skills. Undefined if it has neither. */
export function trustDigest(configDigest: string | undefined, {files}: ProjectSkills): string | undefined {
  return files.size === 0 ? configDigest : digestOf(JSON.stringify([configDigest, ...files]))
}

/** One file per project, so two commands never rewrite each other's record. */
function recordPath(directories: Directories, workspace: string): string {
  return join(directories.state, 'trust', `${sha256Hex(workspace)}.json`)
}

export function isTrusted(
  directories: Directories,
  workspace: string,
  configDigest: string | undefined,
  skills?: ProjectSkills,
): boolean {
  const path = recordPath(directories, workspace)
  if (!existsSync(path)) return false
  const record = readJsonFile(path)
  return validateTrust(record) && record.digest === trustDigest(configDigest, skills ?? projectSkills(workspace))
}

export function recordTrust(directories: Directories, workspace: string, digest: string): void {
  const record: TrustRecord = {version: 1, workspace, digest, trustedAt: new Date().toISOString()}
  stateFiles(directories).replace(recordPath(directories, workspace), jsonText(record))
}

export function revokeTrust(directories: Directories, workspace: string): void {
  stateFiles(directories).remove(recordPath(directories, workspace))
}
