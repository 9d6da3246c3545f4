import {counted, oneLine, type RunContext, styled, type Text} from '@terminal221b/contracts'
import type {SecurityScanInput} from '@terminal221b/contracts/commands/security-scan'
import type {Finding} from '@terminal221b/contracts/records/finding'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {shellWord} from '@terminal221b/contracts/shell-words'
import {BUILT_IN} from '@terminal221b/kit/scanning'
import {readsStdin, STDIN} from '../scan/conflicts.ts'
import {isHistoryScan, namedScanners} from '../scan/run-scan.ts'
import {worstOf} from './summary.ts'

/** A command line that can be pasted. */
const commandLine = (words: readonly string[]): string => oneLine(['terminal221b', ...words.map(shellWord)].join(' '))
const command = (...words: string[]): Text => styled('cyan', commandLine(words))

function adviceOnSecrets(findings: readonly Finding[], input: SecurityScanInput): string {
  if (input.staged) return 'Take each secret out of its file, then stage the file again.'
  if (isHistoryScan(input) || findings.some(({commit}) => commit))
    return 'Revoke each secret: every clone has it, even if a later commit removed it.'
  if (readsStdin(input)) return 'Take each secret out of its source, and revoke any that others could read.'
  if (findings.every(({archive}) => archive))
    return 'Build each archive again without its secrets, and revoke any that was ever published.'
  return 'Move each secret out of its file, and revoke any that was ever committed.'
}

const valued = (flag: string, value: string | number | undefined): string[] =>
  value === undefined ? [] : [flag, String(value)]

function sourceFlags({archives, maxArchiveDepth, maxArchiveSize, stdinPath}: SecurityScanInput): string[] {
  return [
    ...(archives ? ['--archives'] : []),
    ...valued('--max-archive-depth', maxArchiveDepth),
    ...valued('--max-archive-size', maxArchiveSize),
    ...valued('--stdin-path', stdinPath),
  ]
}

/** The flags with which `security baseline` finds what this scan found. */
function baselineFlags(findings: readonly Finding[], input: SecurityScanInput): string[] {
  return [
    ...(findings.some(({commit}) => commit) || isHistoryScan(input) ? ['--history'] : []),
    ...(readsStdin(input) ? ['--stdin'] : []),
    ...sourceFlags(input),
    ...namedScanners(input).flatMap((id) => ['--with', id]),
    ...(input.gitignore ? [] : ['--no-gitignore']),
    ...(input.baseline ? ['--output', input.baseline] : []),
  ]
}

/** The command that finds this finding again, and shows it. */
export function showCommand({fingerprint}: Finding, input: SecurityScanInput): string {
  return commandLine([
    ...['security', 'show', fingerprint],
    ...(input.followAll ? [] : input.paths).map((path) =>
      path.startsWith('-') && path !== STDIN ? `./${path}` : path,
    ),
    ...sourceFlags(input),
    ...(input.staged ? ['--staged'] : []),
    ...(input.history ? ['--history'] : []),
    ...valued('--since', input.since),
    ...valued('--changed', input.changed),
    ...namedScanners(input).flatMap((id) => ['--with', id]),
    ...(input.gitignore ? [] : ['--no-gitignore']),
    ...valued('--baseline', input.baseline),
    ...(input.workspace === '.' ? [] : ['--workspace', input.workspace]),
  ])
}

export function nextSteps({findings}: ScanResult, input: SecurityScanInput, {extensions}: RunContext): Text[] {
  if (findings.length === 0) return []
  const workspace = input.workspace === '.' ? [] : ['--workspace', input.workspace]
  const canPatch = !input.staged && extensions.ids('patcher').length > 0
  const fixable = canPatch ? findings.filter((finding) => finding.fixable).length : 0
  const named = namedScanners(input).flatMap((id) => ['--with', id])
  const ours = findings.filter(({scanner}) => BUILT_IN.includes(scanner))
  const traced = findings.filter(({trace}) => trace)
  const steps: (Text | false)[] = [
    findings.some(({kind}) => kind === 'secret') && adviceOnSecrets(findings, input),
    readsStdin(input) && 'Pipe the same input to the commands that show or accept findings.',
    [
      'See a finding with its code: ',
      styled('cyan', showCommand(worstOf(traced.length > 0 ? traced : findings), input)),
    ],
    fixable > 0 && [
      `Fix ${counted(fixable, 'finding')}, after a review: `,
      command('patch', 'fix', ...named, ...workspace),
    ],
    ours.length > 0 && [
      'Read about a rule: ',
      command('security', 'explain', worstOf(ours).rule, ...(worstOf(ours).scanner === 'custom' ? workspace : [])),
    ],
    !isHistoryScan(input) && ['Accept a finding: put ', styled('cyan', 't221b:allow'), ' in a comment on its line'],
    !input.staged && [
      'Accept them all for now: ',
      command('security', 'baseline', ...baselineFlags(findings, input), ...workspace),
    ],
  ]
  return ['', styled('bold', 'Next'), ...steps.flatMap((step) => (step ? [['  ', step]] : []))]
}
