// What a command costs among 200,000 files, over what it costs in an empty project, against a `git status` there.
import {cpSync, renameSync, rmSync} from 'node:fs'
import {setTimeout} from 'node:timers/promises'
import {BIN, Project} from '../support/cli.ts'
import {modelServer, type Reply, toolCall} from '../support/model-server.ts'
import {compare, type Cost, costOf, figure} from './measure.ts'

const ROUNDS = 5
const CALLS = 5
const WITHIN = {atMost: 2}

const replies: Reply[] = []
const server = await modelServer(() => replies.shift())
const projectOf = (files: Record<string, string>) => {
  const project = new Project(files).commit()
  Object.assign(project.env, server.env)
  return project
}
const empty = projectOf({'a.txt': ''})
const large = projectOf({'a.txt': ''})
for (let folder = 0; folder < 10_000; folder++) {
  const names = Array.from({length: 20}, (_, file) => `src/${folder % 100}/${folder}/${file}.ts`)
  large.write(Object.fromEntries(names.map((name, file) => [name, `export const value = ${file}\n`])))
}
// Git trusts its index only for files that are older than it.
await setTimeout(2100)
large.commit()

const job = ({root, env}: Project, ...argv: string[]) => ({argv, cwd: root, env})
const exec = (project: Project) => job(project, process.execPath, BIN, 'policy', 'exec', '--', 'true')
const run = (project: Project, calls: number, command = 'true') => ({
  ...job(project, process.execPath, BIN, 'run', '--approve', 'always', 'Go'),
  // A turn that repeats one call is stopped.
  prepare: () =>
    replies.push(...Array.from({length: calls}, (_, at) => toolCall('shell', {command: `${command} #${at}`})), 'Done.'),
})

function report(name: string, cost: (field: keyof Cost) => number, status: Cost, target = {}) {
  figure(`${name}, wall`, cost('ms') / status.ms, 'x git status', target)
  figure(`${name}, CPU`, cost('cpuMs') / status.cpuMs, 'x git status', target)
}

const cold = await costOf(exec(large))
const EDIT = 'date +%N >a.txt'
const costs = await compare(
  {
    status: job(large, 'git', 'status', '--short'),
    execEmpty: exec(empty),
    execLarge: exec(large),
    firstEmpty: run(empty, 1),
    firstLarge: run(large, 1),
    moreEmpty: run(empty, 1 + CALLS, EDIT),
    moreLarge: run(large, 1 + CALLS, EDIT),
  },
  ROUNDS,
)
const {status, execEmpty, execLarge, firstEmpty, firstLarge, moreEmpty, moreLarge} = costs
const first = (field: keyof Cost) => firstLarge[field] - firstEmpty[field]
figure('git status, 200,000 tracked files', status.ms, 'ms')
report('policy exec -- true', (field) => execLarge[field] - execEmpty[field], status, WITHIN)
figure('policy exec -- true, memory', execLarge.peakMb, 'MB')
report('the same with an empty cache', (field) => cold[field] - execEmpty[field], status)
figure('the same with an empty cache, memory', cold.peakMb, 'MB')
report("a run's first shell call", first, status, WITHIN)
report(
  'each further call, editing a file',
  (field) => (moreLarge[field] - moreEmpty[field] - first(field)) / CALLS,
  status,
  WITHIN,
)
figure('run, memory', moreLarge.peakMb, 'MB')

// The same files, against the same git status. Where they are ignored, git itself reads none of them.
async function elsewhere(name: string) {
  const {inEmpty, inLarge} = await compare({inEmpty: exec(empty), inLarge: exec(large)}, ROUNDS)
  report(name, (field) => inLarge[field] - inEmpty[field], status, WITHIN)
}
const forget = () => rmSync(`${large.home}/.cache`, {recursive: true})
renameSync(large.path('.git'), `${large.home}/git`)
forget()
await elsewhere('policy exec -- true, in no repository')
cpSync(empty.path('.git'), large.path('.git'), {recursive: true})
large.write({'.gitignore': 'src/\n'})
forget()
await elsewhere('policy exec -- true, the files ignored')
await server.close()
