import {CliError, type RunContext} from '@terminal221b/contracts'
import type {ConfigTrustResult} from '@terminal221b/contracts/commands/config-trust'
import {
  projectConfigPath,
  projectSkills,
  readConfigFile,
  recordTrust,
  revokeTrust,
  skillFolders,
  splitByTrust,
  trustDigest,
} from '@terminal221b/kit/config'

export function trustProject({workspace, directories, outbound, terminal}: RunContext): ConfigTrustResult {
  const path = projectConfigPath(workspace.root)
  const file = readConfigFile(path)
  const found = projectSkills(workspace.root)
  for (const problem of found.problems) terminal.warn(problem)
  const digest = trustDigest(file?.digest, found)
  if (!digest) {
    throw new CliError(
      'not_found',
      `There is nothing to trust: ${path} does not exist, and ${found.folder} holds no skills.`,
      ["Run this in the project's folder, or name it with --workspace."],
    )
  }
  recordTrust(directories, workspace.root, digest)
  const settings = splitByTrust(file?.config ?? {}, {}).needsTrust.map(({name, value}) => ({
    name,
    value: outbound.redact(JSON.stringify(value)).text,
  }))
  return {path: file ? path : found.folder, trusted: true, digest, settings, skills: skillFolders(found)}
}

export function untrustProject({workspace, directories}: RunContext): ConfigTrustResult {
  revokeTrust(directories, workspace.root)
  return {path: projectConfigPath(workspace.root), trusted: false, settings: [], skills: []}
}
