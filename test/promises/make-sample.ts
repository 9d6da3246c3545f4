// Run once for each release, and add the folder with git add --force: npx tsx test/promises/make-sample.ts
import {cpSync, existsSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import manifest from '../../package.json' with {type: 'json'}
import {appendPrompt} from '../../src/kit/src/private/journal/prompt-history.ts'
import {calls} from '../agent/support.ts'
import {claudeSession, codexSession, jsonLines} from '../history/transcripts.ts'
import {BROKEN, documented, fenced, FIX} from '../proof/support.ts'
import {cast, delegate} from '../subagents/support.ts'
import {Project} from '../support/cli.ts'
import {modelServer} from '../support/model-server.ts'
import {inSample, SAMPLES, WORKSPACE} from './sample.ts'

const target = join(SAMPLES, manifest.version)
if (existsSync(target)) throw new Error(`${target} exists, and a sample never changes.`)

const server = await modelServer(
  cast({
    'Make add() add': [fenced(FIX)],
    'Tidy the notes': [
      calls(['edit', {path: 'notes.txt', old: 'draft', new: 'final'}], ['shell', {command: 'wc -l notes.txt'}]),
      delegate('librarian', 'Remember the state of things'),
      'The notes are final.',
    ],
    Remember: [calls(['memory_write', {name: 'notes', content: 'They are final.'}]), 'Kept.'],
  }).reply,
)
const sample = new Project()
const project = sample.path('project')
sample.write(
  {
    'src/add.py': BROKEN,
    'load.py': 'import yaml\nyaml.load(source)\n',
    'old.py': 'import pickle\npickle.loads(source)\n',
    'notes.txt': 'draft\n',
    'terms.txt': 'Test the loans.\n',
    'task.json': documented('guides/tasks.md', 'The contract', 'json'),
    'scope.json': documented('guides/scope.md', 'The manifest', 'json'),
    'claude.jsonl': jsonLines(claudeSession(WORKSPACE)),
    'codex.jsonl': jsonLines(codexSession(WORKSPACE)),
  },
  project,
)
for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start']]) sample.git('-C', project, ...args)

const run = inSample(sample.root, server.env)
const loans = 'https://library.example.com/loans'
const hookCall = {session_id: 's', tool_use_id: 't', tool_name: 'Bash', tool_input: {command: 'git push origin'}}
await run('config set policy.deny "git push *" --add')
await run('config set policy.allow make --add --project')
await run('config trust')
await run('auth login openai --account work', {input: 'not-a-real-key'})
await run('case keygen desk --trust')
await run('patch fix --yes')
await run('security baseline')
await run('exec -- echo recorded-words')
await run('agents import claude.jsonl codex.jsonl')
await run('agents gate', {input: JSON.stringify({hook_event_name: 'PreToolUse', cwd: WORKSPACE, ...hookCall})})
await run('case task run task.json')
await run(
  'case add approval task.json --decision approved --payload .terminal221b/tasks/fix-add.diff --output approval.json',
)
const {sessionId} = await run('run --approve always "Tidy the notes"')
appendPrompt(sample.path('state/terminal221b'), WORKSPACE, {sessionId, text: 'Tidy the notes'})
await run('proof export last --output proof')
await run(
  `case new case.json --program library --policy terms.txt --policy-url https://library.example.com/terms --pays-for website --in-scope ${loans} --asset ${loans}/renewals --objective "Can one card renew for another?"`,
)
await run('case store put case.json --entry loans')
await run('case add proof case.json proof --verification deterministic')
await run('case add confirmation case.json --statement "The terms name the loans."')
await run('case seal case.json')
await run('case store put case.json --entry loans --require-seal')
await run('case store retention --record-default-policy')
await run('plugins disable patch')
server.close()

// The private key is plain PKCS #8, and no repository should hold one.
for (const path of ['project/.git', 'config/terminal221b/keys/desk.pem']) rmSync(sample.path(path), {recursive: true})
cpSync(sample.root, target, {recursive: true})
