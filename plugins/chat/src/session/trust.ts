import {realpath} from 'node:fs/promises'
import type {RunContext, TrustOffer} from '@terminal221b/contracts'
import {
  isTrusted,
  projectConfigPath,
  projectSkills,
  readConfigFile,
  recordTrust,
  skillFolders,
  splitByTrust,
  trustDigest,
  userConfigPath,
} from '@terminal221b/kit/config'
import {isRemoteAddress} from '@terminal221b/kit/remote'

export async function trustOffer(workspace: string, context: RunContext): Promise<TrustOffer | undefined> {
  if (isRemoteAddress(workspace)) return undefined
  const {directories, outbound} = context
  const root = await realpath(workspace)
  const path = projectConfigPath(root)
  const file = readConfigFile(path)
  const found = projectSkills(root)
  const digest = trustDigest(file?.digest, found)
  if (!digest || isTrusted(directories, root, file?.digest, found)) return undefined
  const {needsTrust} = splitByTrust(file?.config ?? {}, readConfigFile(userConfigPath(directories))?.config ?? {})
  const settings = needsTrust.map(({name, value}) => ({name, value: outbound.redact(JSON.stringify(value)).text}))
  const skills = skillFolders(found)
  if (settings.length + skills.length === 0) return undefined
  return {path: settings.length > 0 ? path : found.folder, digest, settings, skills}
}

/** Trusts what was shown: a project whose config or skills have changed since stays untrusted. */
export async function grantTrust(workspace: string, offer: TrustOffer, {directories}: RunContext): Promise<void> {
  recordTrust(directories, await realpath(workspace), offer.digest)
}
