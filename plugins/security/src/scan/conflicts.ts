import {CliError} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {ScanOptions} from '@terminal221b/kit/scanning'
import type {BranchRequest} from '../branch/scan-branch.ts'

export type ScanInput = Partial<Omit<SecurityScanInput, 'baseline'>> &
  Pick<ScanOptions, 'baseline' | 'observe' | 'wantsFixes'> &
  Pick<BranchRequest, 'observeChanges'>

export const STDIN = '-'

export const readsStdin = ({paths}: Pick<ScanInput, 'paths'>): boolean => paths?.includes(STDIN) ?? false

const firstGiven = (flags: Record<string, unknown>): string | undefined =>
  Object.keys(flags).find((flag) => flags[flag])

function refuse(message: string, advice: string): never {
  throw new CliError('usage', message, [advice])
}

/** Refuses the flags that standard input and archives would leave without effect. */
export function checkSources(input: ScanInput, named: readonly string[], isRemote: boolean): void {
  const {paths = [], only = 'secrets', archives} = input
  const ofCommits = {'--changed': input.changed, '--history': input.history, '--since': input.since}
  const notSecrets = {[`--only ${only}`]: only !== 'secrets'}

  if (readsStdin(input)) {
    if (paths.length > 1)
      refuse(
        '- stands for standard input, which is scanned alone.',
        'Scan the paths in a second run. For a file named -, write ./-',
      )
    const flag = firstGiven({
      ...ofCommits,
      ...notSecrets,
      '--staged': input.staged,
      '--shard': input.shard,
      '--follow-all': input.followAll,
      [`--with ${named[0]}`]: named.length > 0,
    })
    if (flag)
      refuse(
        `${flag} does not apply to standard input, which only the secrets scanner reads.`,
        `Leave out ${flag}, or leave out - to scan the workspace.`,
      )
  } else if (input.stdinPath !== undefined)
    refuse('--stdin-path names standard input, which this scan does not read.', 'Add - to read it.')

  if (!archives) {
    const limit = firstGiven({'--max-archive-depth': input.maxArchiveDepth, '--max-archive-size': input.maxArchiveSize})
    if (limit) refuse(`${limit} limits --archives, which was not given.`, 'Add --archives.')
    return
  }
  const inCommits = firstGiven(ofCommits)
  if (inCommits)
    refuse(
      `--archives does not work with ${inCommits}: archives in commits are not opened.`,
      'For one of them, run: git show COMMIT:PATH | terminal221b security scan --archives -',
    )
  const kind = firstGiven(notSecrets)
  if (kind)
    refuse(`Archives are searched for secrets only, and ${kind} leaves those out.`, 'Leave out one of the two flags.')
  if (isRemote && !readsStdin(input))
    refuse(
      '--archives does not work in a workspace on another machine.',
      'Pipe one in: ssh HOST cat PATH | terminal221b security scan --archives -',
    )
}
