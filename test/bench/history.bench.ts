// A whole `history search` process over two histories, and the memory that importing a large transcript takes.
import {appendFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {asked, jsonLines, Transcript, writeJournal} from '../history/transcripts.ts'
import {seeded} from '../../plugins/patch/test/spoil.ts'
import {BIN, Project} from '../support/cli.ts'
import {compare, costOf, figure} from './measure.ts'

const EVENTS_PER_SESSION = 500
const MB = 1024 * 1024

const below = seeded(221)
const random = () => below(2 ** 30) / 2 ** 30
// As in real text, a few words are everywhere and most are rare.
const word = () => `w${Math.floor(50_000 ** random()).toString(36)}`
const words = (count: number) => Array.from({length: count}, word).join(' ')
const job = (project: Project, ...args: string[]) => ({
  argv: [process.execPath, BIN, ...args],
  cwd: project.root,
  env: project.env,
})

function turn(number: number): object[] {
  const [callId, command, failed] = [`call${number}`, `npm test ${words(2)}`, random() < 0.05]
  const input = {command}
  return [
    asked(words(12), number),
    {
      kind: 'tool.started',
      callId,
      name: 'Bash',
      input,
      label: command,
      by: 'model',
      action: {type: 'command', command},
    },
    {kind: 'tool.finished', callId, name: 'Bash', status: failed ? 'failed' : 'ok', output: words(25)},
    {kind: 'runtime.said', type: 'reply', text: words(15)},
  ]
}

/** The oldest session holds the one rare word, and is the only one of its agent. */
function historyOf(events: number) {
  const project = new Project()
  const sessions = events / EVENTS_PER_SESSION
  for (let index = 0; index < sessions; index++) {
    const opening = [
      {kind: 'runtime.attached', runtime: index === 0 ? 'codex' : 'claude-code', via: 'import'},
      {kind: 'runtime.said', type: 'notice', text: index === 0 ? 'zanzibar' : word()},
      {kind: 'runtime.said', type: 'notice', text: word()},
    ]
    const turns = Array.from({length: EVENTS_PER_SESSION / 4 - 1}, (_, number) => turn(number + 1))
    writeJournal(project, `session-${index}`, [...opening, ...turns.flat()], {daysAgo: (sessions - index) / 10})
  }
  return project
}

const [small, large] = [historyOf(1000), historyOf(1_000_000)]
const indexing = await costOf(job(large, 'history', 'search', 'zanzibar'))
figure('indexing 1,000,000 events, once', indexing.cpuMs / 1000, 's of CPU')
figure('its peak memory', indexing.peakMb, 'MB')
figure('the index', statSync(join(large.state, 'history/index.db')).size / MB, 'MB')

const SEARCHES = {
  'one old word': [['zanzibar'], 1],
  'a common phrase': [['npm test'], 20],
  'a common word, rare filter': [['npm', '--agent', 'codex'], 20],
  'common words never adjacent': [['test npm'], 0],
  'the prefix of a common word': [['tes*'], 20],
  'a prefix that 1,300 words share': [['w1*'], 20],
} as const
for (const [name, [args, hits]] of Object.entries(SEARCHES)) {
  const search = ['history', 'search', ...args]
  for (const project of [small, large]) expect((await project.json(search)).result.hits, name).to.have.length(hits)
  const costs = await compare({small: job(small, ...search), large: job(large, ...search)}, 5, 0)
  figure(`search, 1,000,000 of 1,000 events: ${name}`, costs.large.ms / costs.small.ms, 'times', {atMost: 2})
  figure('  the same in CPU time', costs.large.cpuMs / costs.small.cpuMs, 'times')
}

const project = new Project({'large.jsonl': ''})
const transcript = new Transcript(project.root)
const outputs = Array.from({length: 200}, (_, index) =>
  Array.from({length: index === 0 ? 10_000 : Math.ceil(100 * random())}, () => words(12)).join('\n'),
)
let turns = 0
for (; statSync(project.path('large.jsonl')).size < 200 * MB; turns++) {
  const calls = transcript.bash(`make ${word()}`, outputs[turns % outputs.length])
  appendFileSync(
    project.path('large.jsonl'),
    jsonLines([transcript.prompt(words(20)), ...calls, transcript.reply(words(40))]),
  )
}
const importing = await costOf(job(project, 'agents', 'import', 'large.jsonl'))
figure('importing a 200 MB transcript, peak memory', importing.peakMb, 'MB', {atMost: 200})
figure('its time', importing.cpuMs / 1000, 's of CPU')
const [again] = (await project.json(['agents', 'import', 'large.jsonl'])).result.sessions
expect(again).to.include({added: 0, known: 4 * turns + 1})
