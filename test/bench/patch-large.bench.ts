// One diff of 1,000 real files, less the time that each tool takes over a diff of one.
import {expect} from 'chai'
import {applyProposal} from '../../plugins/patch/src/gate/gate.ts'
import {inProcess} from '../../plugins/patch/test/in-process.ts'
import {seeded} from '../../plugins/patch/test/spoil.ts'
import {diffOf} from '../../plugins/patch/test/support.ts'
import {BIN, Project} from '../support/cli.ts'
import {compare, figure, median} from './measure.ts'
import {edited, realFiles} from './patch-corpus.ts'

const random = seeded(221)
const sources = realFiles()
const files = Array.from({length: 1000}, (_, index) => {
  const {path, text} = sources[index % sources.length]
  return {path: `${Math.floor(index / sources.length)}/${path}`, before: text, after: edited(text, random)}
})
const project = new Project()
const diffs = files.map(({path, before, after}) => diffOf(path, before, after))
project.write({'all.diff': diffs.join(''), 'one.diff': diffs[0]}, project.home)

const job = (argv: string[], diff: string) => ({
  argv: [...argv, `${project.home}/${diff}.diff`],
  cwd: project.root,
  env: project.env,
  prepare: () => project.write(Object.fromEntries(files.map(({path, before}) => [path, before]))),
})
const [git, ours] = [
  ['git', 'apply'],
  [process.execPath, BIN, 'patch', 'apply', '--yes'],
]
const costs = await compare(
  {gitOne: job(git, 'one'), git: job(git, 'all'), one: job(ours, 'one'), all: job(ours, 'all')},
  3,
)
for (const {path, after} of files) expect(project.read(path), path).to.equal(after)

const megabytes = files.reduce((sum, {before}) => sum + before.length, 0) / 1e6
figure('the files', megabytes, 'MB')
figure('git apply', costs.git.ms - costs.gitOne.ms, 'ms')
figure('patch apply', costs.all.ms - costs.one.ms, 'ms')
figure('patch apply, of git apply', (costs.all.ms - costs.one.ms) / (costs.git.ms - costs.gitOne.ms), 'times', {
  atMost: 10,
})
// A slow disk holds up both tools alike, and flatters the figure above.
figure('the same in CPU time', (costs.all.cpuMs - costs.one.cpuMs) / (costs.git.cpuMs - costs.gitOne.cpuMs), 'times', {
  atMost: 10,
})

// With no scanner installed the gate does all its work but the search for new findings, which git does not attempt.
const {context} = await inProcess(project)
const gateMs = []
for (let round = 0; round < 3; round++) {
  job([], 'all').prepare()
  const started = performance.now()
  await applyProposal({kind: 'diff', diff: diffs.join('')}, {summary: '', approval: () => ({how: 'flag'})}, context)
  gateMs.push(performance.now() - started)
}
figure('the gate with no scanner, of git apply', median(gateMs) / (costs.git.ms - costs.gitOne.ms), 'times')
