import {CliError, lines, type RunContext, styled, type Text} from '@terminal221b/contracts'
import type {InstallPlan} from '@terminal221b/contracts/setup'
import {MB} from '@terminal221b/kit/text'
import {ANALYZERS, ANCHOR, FOUNDRY, SOLANA} from './known-tools.ts'
import {PACKAGE_MANAGERS, type System} from './systems.ts'

/** For all the queries, which run side by side. */
const TIMEOUT_MS = 10_000
const PACKAGED = ['gitleaks', 'trivy', 'cargo-audit', 'osv-scanner']
const FROM_AUR = 'solana-cli'
const MANUAL = [
  ...['slither-analyzer', 'solc-select', 'semgrep', 'bandit'].map((name) => ({name, how: `pipx install ${name}`})),
  {name: 'Foundry', how: FOUNDRY},
  {name: 'Anchor/AVM', how: ANCHOR},
  {name: 'Solana CLI', how: SOLANA},
]

async function isPackaged(name: string, system: System, {processes, env, directories}: RunContext): Promise<boolean> {
  const [program, ...args] = PACKAGE_MANAGERS[system].query
  const quiet = {HOMEBREW_NO_AUTO_UPDATE: '1', HOMEBREW_NO_ANALYTICS: '1'}
  const options = {
    cwd: '/',
    env: {PATH: env.PATH, HOME: directories.home, ...quiet},
    timeoutMs: TIMEOUT_MS,
    maxOutputBytes: MB,
  }
  const {status, stdout} = await processes.run(program, [...args, name], options)
  // apt-cache succeeds in silence for a name that is only mentioned by other packages.
  return status === 0 && (program !== 'apt-cache' || stdout.length > 0)
}

export async function planFor(system: System, extras: readonly string[], context: RunContext): Promise<InstallPlan> {
  const {query, install} = PACKAGE_MANAGERS[system]
  if (!context.processes.find(query[0])) {
    throw new CliError('program_missing', `A plan for ${system} needs ${query[0]}, which is not on PATH.`, [
      'Run this on the system that the plan is for.',
    ])
  }
  const names = [...extras, ...PACKAGED, ...(system === 'arch' ? [FROM_AUR] : [])]
  const answers = await Promise.all(names.map(async (name) => ({name, found: await isPackaged(name, system, context)})))
  const aur = answers.filter(({name, found}) => name === FROM_AUR && !found).map(({name}) => name)
  const found = answers.filter((answer) => answer.found).map(({name}) => name)
  const unpackaged = ANALYZERS.filter(({name}) => PACKAGED.includes(name) && !found.includes(name))
  return {
    system,
    packages: answers.filter(({name}) => !aur.includes(name)),
    command: found.length > 0 ? `${install} ${found.join(' ')}` : undefined,
    aur,
    manual: [...unpackaged.map(({name, documentation}) => ({name, how: documentation})), ...MANUAL],
  }
}

export function describePlan({system, packages, command, aur, manual}: InstallPlan): Text {
  const row = (name: string, text: Text): Text => [`  ${name.padEnd(18)}`, text]
  const heading = (text: string): Text => ['\n', styled('bold', text)]
  return lines([
    `A plan for ${system}. Nothing has been installed.`,
    heading('Official packages'),
    ...packages.map(({name, found}) => row(name, found ? styled('green', 'found') : styled('yellow', 'not found'))),
    command ? `\n  ${command}` : '\n  None was found. The package index may need refreshing.',
    ...(aur.length > 0 ? [heading('AUR')] : []),
    ...aur.map((name) => row(name, 'AUR candidate: read its PKGBUILD before you build it')),
    heading('Manual'),
    ...manual.map(({name, how}) => row(name, how)),
  ])
}
