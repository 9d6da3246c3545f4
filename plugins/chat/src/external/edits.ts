import {CliError, hasCode, type PathLimits, type Proposal, type RunContext} from '@terminal221b/contracts'
import {digestOf} from '@terminal221b/kit/digest'

/** A write over whatever is there now. An agent may have read the file by itself, so we cannot ask that it was read. */
export async function overwriting(path: string, content: string, {workspace}: RunContext): Promise<Proposal> {
  const replaces = await workspace.read(path).then(digestOf, (error: unknown) => {
    if (!hasCode(error, 'not_found')) throw error
    return undefined
  })
  return {kind: 'write', path, content, replaces}
}

/** The canonical form of a path. Throws `path_refused` unless the write gate would let a model change it. */
export async function writablePath(name: string, limits: PathLimits, context: RunContext): Promise<string> {
  const path = await context.workspace.locate(name)
  if ((await context.workspace.ignoredAmong([path])).size > 0)
    throw new CliError('path_refused', `${path} is excluded by .terminal221bignore.`)
  const patcher = await context.extensions.load('patcher')
  // The gate guards a path before it looks at the file, so `stale` means that the path has passed.
  await patcher.preview({kind: 'write', path, content: ''}, limits, context).catch((error: unknown) => {
    if (!hasCode(error, 'stale')) throw error
  })
  return path
}
