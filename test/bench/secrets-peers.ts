import {execFileSync, spawnSync} from 'node:child_process'
import {existsSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {keywordDetectors} from '../../src/kit/src/private/secrets/rules.ts'
import {BIN, Project} from '../support/cli.ts'
import {findProgram} from '../support/programs.ts'
import type {Job} from './measure.ts'
import {BENCH_CACHE} from './secrets-corpus.ts'

const scratch = new Project({
  keywords: [...new Set(keywordDetectors().flatMap(({keywords}) => keywords))].join('\n'),
  'secretlint.json': JSON.stringify({rules: [{id: '@secretlint/secretlint-rule-preset-recommend'}]}),
})
const {env} = scratch
const PYTHON = join(BENCH_CACHE, 'peers/python')
const GITLEAKS_REPORT = scratch.path('gitleaks.json')
const NODE = join(BENCH_CACHE, 'peers/node')
const GO = join(BENCH_CACHE, 'peers/go')

function installed(name: string, advice: string): string {
  const path = findProgram(name)
  if (!path) throw new Error(`This benchmark needs ${name}. ${advice}`)
  return path
}

function fetched(path: string, program: string, ...args: string[]): string {
  if (!existsSync(path)) execFileSync(program, args, {stdio: 'pipe'})
  return path
}

export const ours = (cwd: string, ...flags: string[]): Job => ({
  argv: [process.execPath, BIN, 'security', 'scan', '--json', ...flags],
  cwd,
  env,
  statuses: [0, 2],
})

export const secretsIn = (cwd: string): Job => ours(cwd, '--only', 'secrets', '--no-suppress')

function outputOf({argv: [program, ...args], cwd, env, statuses = [0]}: Job): string {
  const {status, stdout, stderr} = spawnSync(program, args, {cwd, env, encoding: 'utf8', maxBuffer: 1e9})
  if (!statuses.includes(status ?? -1)) throw new Error(`${program} exited with ${status} in ${cwd}. ${stderr}`)
  return stdout
}

export const ourFindings = (folder: string) => JSON.parse(outputOf(secretsIn(folder))).findings

export const ripgrep = (cwd: string): Job => ({
  argv: [installed('rg', 'Install ripgrep.'), '--count', '-iF', '--hidden', '--file', scratch.path('keywords'), '.'],
  cwd,
  env,
})

/** Built with the regex engine of its own releases. A plain `go install` gives a slower one, which would flatter us. */
function releasedGitleaks(): string {
  const install = ['go', 'install', '-tags', 'gore2regex', 'github.com/zricethezav/gitleaks/v8@v8.30.1']
  return fetched(join(GO, 'gitleaks'), 'env', `GOBIN=${GO}`, ...install)
}

export const gitleaks = (cwd: string, mode: 'dir' | 'git'): Job => ({
  argv: [
    releasedGitleaks(),
    mode,
    '.',
    '--redact',
    '--report-format=json',
    `--report-path=${GITLEAKS_REPORT}`,
    '--exit-code=0',
  ],
  cwd,
  env,
})

/** The lines that Gitleaks reports, as `path:line`. */
export function gitleaksLines(folder: string): string[] {
  outputOf(gitleaks(folder, 'dir'))
  return JSON.parse(readFileSync(GITLEAKS_REPORT, 'utf8')).map(({File, StartLine}) => `${File}:${StartLine}`)
}

export function kingfisher(cwd: string): Job {
  const install = ['-m', 'pip', 'install', '--target', PYTHON, 'kingfisher-bin==2.14.0']
  const program = fetched(join(PYTHON, 'kingfisher/bin/kingfisher'), 'python3', ...install)
  return {
    argv: [program, 'scan', '.', '--no-validate', '--no-update-check', '--git-history=none', '--format=json'],
    cwd,
    env,
    statuses: [0, 200],
  }
}

export function secretlint(cwd: string): Job {
  const packages = ['secretlint@12.0.0', '@secretlint/secretlint-rule-preset-recommend@12.0.0']
  const program = fetched(
    join(NODE, 'node_modules/.bin/secretlint'),
    'npm',
    'install',
    '--ignore-scripts',
    '--prefix',
    NODE,
    ...packages,
  )
  return {
    argv: [program, '--secretlintrc', scratch.path('secretlint.json'), '--format=json', '**/*'],
    cwd,
    env,
    statuses: [0, 1],
  }
}
