import {execFile} from 'node:child_process'
import {promisify} from 'node:util'
import type {RunContext} from '@terminal221b/contracts'
import {readShown} from '../../plugins/chat/src/tools/visible-files.ts'
import runs from '../../src/kit/src/private/run.ts'
import {HOST, PROGRAMS, REMOTE_HOME, startSshd} from '../ssh/sshd.ts'
import {Project} from '../support/cli.ts'
import {findProgram} from '../support/programs.ts'
import {figure, median} from './measure.ts'

const ROUNDS = 15
const FILE = 'src/7/207.ts'

const missing = PROGRAMS.filter((name) => !findProgram(name))
if (missing.length > 0) throw new Error(`${missing.join(', ')} is not on PATH. Run .ci/install/{ssh,sandbox}.sh.`)

const sshd = await startSshd()
const project = new Project()
const source = 'export const answer = 42\n'.repeat(400)
const files = Array.from({length: 1000}, (_, index) => [`app/src/${index % 50}/${index}.ts`, source])
project.write({...Object.fromEntries(files), 'app/.gitignore': 'dist/\n'}, sshd.home)
const env = {...project.env, PATH: sshd.PATH}
const {context, finish} = await runs.start({
  ...{command: 'bench', json: true, productVersion: '0', env, allowRemote: true},
  workspace: `ssh://${HOST}:${sshd.port}${REMOTE_HOME}/app`,
  signal: new AbortController().signal,
  extensions: {ids: () => []} as unknown as RunContext['extensions'],
})

const jobs = {
  fresh: () => promisify(execFile)(sshd.ssh, ['-n', '-p', String(sshd.port), HOST, `cat app/${FILE}`], {env}),
  read: () => context.workspace.read(FILE),
  tool: () => readShown(FILE, context),
  walk: () => context.workspace.walk(),
  command: () => context.commands.run({command: 'true', approval: 'own'}),
}
const times: Record<string, number[]> = {}
try {
  // The jobs take turns, so that a change in the machine's load falls on all alike.
  for (let round = -1; round < ROUNDS; round++) {
    for (const [name, job] of Object.entries(jobs)) {
      const started = performance.now()
      await job()
      if (round >= 0) (times[name] ??= []).push(performance.now() - started)
    }
  }
} finally {
  finish(0)
  await sshd.stop()
}

const share = (name: string) => median(times[name]) / median(times.fresh)
figure('a fresh ssh call that prints a 10 KB file, on loopback', median(times.fresh), 'ms')
figure('reading that file over the link / fresh ssh', share('read'), 'x', {atMost: 0.2})
figure('the read tool, with ignore rules and redaction / fresh ssh', share('tool'), 'x', {atMost: 0.2})
figure('listing 1,000 files / fresh ssh', share('walk'), 'x')
figure('a sandboxed command among 1,000 files / fresh ssh', share('command'), 'x')
