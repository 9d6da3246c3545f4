import {existsSync, readdirSync, readFileSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import runs from '../../src/kit/src/private/run.ts'
import {type Project, scratchFolder} from '../support/cli.ts'
import {findProgram} from '../support/programs.ts'

export const startRun = (project: Project, env = {}) =>
  runs.start({
    command: 'test',
    workspace: project.root,
    json: true,
    productVersion: '0.0.0',
    env: {...project.env, ...env},
    signal: new AbortController().signal,
    extensions: undefined,
  })

/** The gate of a run in this process, as a plugin gets it. */
export const gateOf = async (project: Project, env = {}) => (await startRun(project, env)).context.commands

/** A run whose commands need no approval. */
export async function sessionOf(project: Project, env = {}) {
  const {context, finish} = await startRun(project, env)
  const {commands} = context
  const run = (command: string | string[], request = {}) => commands.run({command, approval: 'own', ...request})
  return {run, jobs: commands.jobs, finish: () => finish(0)}
}

export async function sandboxed(project: Project, command: string | string[], {env = {}, ...request} = {}) {
  const {run, finish} = await sessionOf(project, env)
  return run(command, request).finally(finish)
}

/** Tries each command in one sandbox, and returns those that worked. */
export async function thatWork(project: Project, commands: string[], request = {}) {
  const script = commands.map((command, index) => `(${command}) >/dev/null 2>&1 && echo ${index}`).join('\n')
  const {stdout} = await sandboxed(project, `${script}\necho done`, request)
  const lines = stdout.trim().split('\n')
  if (lines.pop() !== 'done') throw new Error(`The script did not finish: ${stdout}`)
  return lines.map((index) => commands[Number(index)])
}

export const commandEvents = (project: Project) =>
  project
    .journals()
    .flat()
    .filter(({kind}) => kind.startsWith('command.'))

/** A PATH that has these programs and no others. */
export function pathWith(...programs: string[]) {
  const folder = scratchFolder()
  for (const program of programs) symlinkSync(findProgram(program)!, join(folder, program))
  return folder
}

export async function until(condition: () => boolean) {
  for (const deadline = Date.now() + 30_000; !condition(); await setTimeout(20)) {
    if (Date.now() > deadline) throw new Error(`Never true: ${condition}`)
  }
}

export const appears = (path: string) => until(() => existsSync(path))

/** A `sleep` that can be told from any other on the machine. */
export function markedSleep() {
  const seconds = `300.${String(Math.random()).slice(2, 11)}`
  const commandOf = (pid: string) => {
    try {
      return readFileSync(`/proc/${pid}/cmdline`, 'utf8')
    } catch {
      return ''
    }
  }
  const isRunning = () => readdirSync('/proc').some((pid) => commandOf(pid) === `sleep\0${seconds}\0`)
  return {command: `sleep ${seconds}`, isRunning}
}

export async function failureOf(work: Promise<unknown>) {
  return work.then(
    () => Promise.reject(new Error('It did not fail.')),
    (error) => error,
  )
}
