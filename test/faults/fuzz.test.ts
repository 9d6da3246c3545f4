// Each parser gets sound input with random damage. For a longer search: SEED=1 RUNS_FACTOR=50 npx mocha --timeout 0 FILE
import {readdirSync, readFileSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import fc from 'fast-check'
import {readJournal} from '../../plugins/case/src/proof/read-journal.ts'
import {reportMarkdown} from '../../plugins/case/src/proof/report.ts'
import {Conversation} from '../../plugins/chat/src/session/conversation.ts'
import {readTranscript} from '../../plugins/chat/src/history/transcript.ts'
import {usageByModel} from '../../plugins/chat/src/history/usage.ts'
import {describePlan} from '../../plugins/patch/src/gate/candidate.ts'
import {isCliError} from '../../src/contracts/src/index.ts'
import {parseJournal} from '../../src/kit/src/private/journal/reader.ts'
import {inProcess as history} from '../history/in-process.ts'
import {claudeSession, codexSession, jsonLines} from '../history/transcripts.ts'
import {inProcess as writeGate} from '../../plugins/patch/test/in-process.ts'
import {SAMPLES} from '../promises/sample.ts'
import {Project} from '../support/cli.ts'
import {checkAgainst} from '../support/schemas.ts'

const runs = (usual: number) => ({
  seed: Number(process.env.SEED ?? 221),
  numRuns: usual * Number(process.env.RUNS_FACTOR ?? 1),
})

const place = fc.noBias(fc.nat())
const PIECES = ['\n', '\r', '\0', '"', '\\', '../', '/', '@@', '-', '+', ' ', '9999999999999999999', '\xff', '\x1b[2J']
const VALUES = [null, -1, 0, 1.5, 1e300, '', '__proto__', 'constructor', '../x', '\ud800', [], [null], {}, true]

const inBytes = fc
  .tuple(place, fc.nat(12), fc.constantFrom('', ...PIECES))
  .map(([at, cut, piece]) => (text: string) => {
    const start = at % (text.length + 1)
    return text.slice(0, start) + piece + text.slice(start + cut)
  })

/** Drops, repeats or moves a line. */
const inLines = fc.tuple(place, place, fc.nat(2)).map(([from, to, how]) => (text: string) => {
  const lines = text.split(/(?<=\n)/)
  const line = lines[from % lines.length]
  const rest = how === 1 ? lines : lines.toSpliced(from % lines.length, 1)
  return (how === 0 ? rest : rest.toSpliced(to % lines.length, 0, line)).join('')
})

/** Leaves the line JSON, so that the damage gets past the first check. */
const inValues = fc
  .tuple(place, place, fc.constantFrom(undefined, ...VALUES))
  .map(([at, nth, value]) => (text: string) => {
    const lines = text.split('\n')
    const line = lines[at % lines.length]
    let left = nth % line.split('":').length
    try {
      const changed = JSON.parse(line, (key, old) => (key && left-- === 0 ? value : old))
      return lines.with(at % lines.length, JSON.stringify(changed)).join('\n')
    } catch {
      return text
    }
  })

const damaged = (texts: string[], ...ways: fc.Arbitrary<(text: string) => string>[]) =>
  fc.tuple(fc.constantFrom(...texts), fc.array(fc.oneof(...ways), {minLength: 1, maxLength: 5})).map(([text, steps]) =>
    Buffer.from(
      steps.reduce((result, step) => step(result), text),
      'latin1',
    ),
  )

/** A refusal of ours is a sound answer. Anything else that is thrown is a crash. */
async function isAccepted(work: () => Promise<unknown>) {
  try {
    await work()
    return true
  } catch (error) {
    if (!isCliError(error)) throw error
    return false
  }
}

const DIFFS = [
  'diff --git a/a.txt b/a.txt\nindex 1111111..2222222 100644\n--- a/a.txt\n+++ b/a.txt\n@@ -1,3 +1,3 @@\n one\n-two\n+2\n three\n',
  'diff --git a/a.txt "b/caf\\303\\251 b"\nsimilarity index 90%\nrename from a.txt\nrename to "caf\\303\\251 b"\n' +
    'diff --git a/b.sh b/b.sh\nold mode 100644\nnew mode 100755\n',
  'diff --git a/b.sh b/b.sh\ndeleted file mode 100644\n--- a/b.sh\n+++ /dev/null\n@@ -1 +0,0 @@\n-ls\n\\ No newline at end of file\n' +
    'diff --git a/d/new b/d/new\nnew file mode 100644\n--- /dev/null\n+++ b/d/new\n@@ -0,0 +1,2 @@\n+x\n+y\n',
  'Here it is.\n```diff\n--- a.txt\t2026-01-01 00:00:00\n+++ a.txt\n@@ ... @@\n-one\n+1\n@@ ... @@\n three\n+four\n```\n',
]

describe('damaged input', () => {
  it('as a diff is refused, or planned inside the workspace', async () => {
    const {plan, context} = await writeGate(new Project({'a.txt': 'one\ntwo\nthree\n', 'b.sh': 'ls'}))
    const outcomes = new Set<boolean>()
    const property = fc.asyncProperty(damaged(DIFFS, inBytes, inLines), async (diff) => {
      const work = async () => {
        const planned = await plan({kind: 'diff', diff})
        for (const {path} of planned.changes) expect(path).not.to.match(/^\/|(^|\/)\.\.(\/|$)|\0/)
        describePlan(planned, context)
      }
      outcomes.add(await isAccepted(work))
    })
    await fc.assert(property, runs(1500))
    expect(outcomes.size, 'some are planned and some refused').to.equal(2)
  })

  it('as a journal is still read for a proof, a resume, a timeline and a handoff', async () => {
    const folder = join(SAMPLES, '0.1.0/state/terminal221b/journals')
    const journals = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'latin1'))
    const project = new Project()
    const {show, handoff} = await history(project)
    const path = join(project.state, 'journals/damaged.jsonl')
    const property = fc.asyncProperty(damaged(journals, inBytes, inLines, inValues, inValues), async (bytes) => {
      project.write({'journals/damaged.jsonl': bytes}, project.state)
      const {summary} = readJournal('damaged', bytes)
      checkAgainst('records/proof-summary.json', JSON.parse(JSON.stringify(summary)))
      reportMarkdown(summary, {keyId: 'desk', fingerprint: 'sha256:0', exportedAt: '', productVersion: '0'})
      if (parseJournal(bytes).brokenLines.length > 0) expect(summary.caveats).not.to.eql([])
      Conversation.read(path)
      readTranscript(path)
      usageByModel(path)
      await show('damaged')
      await isAccepted(() => handoff('damaged'))
    })
    await fc.assert(property, runs(400))
  })

  it('as a transcript is imported into sound journals, once', async () => {
    const transcripts = [claudeSession('/project'), codexSession('/project')].map(jsonLines)
    const project = new Project()
    const agents = await history(project)
    const property = fc.asyncProperty(damaged(transcripts, inBytes, inLines, inValues, inValues), async (bytes) => {
      rmSync(project.state, {recursive: true, force: true})
      project.write({input: bytes})
      if (!(await isAccepted(() => agents.import('input')))) return
      const journals = project.journals()
      await agents.import('input')
      expect(project.journals()).to.eql(journals)
    })
    await fc.assert(property, runs(150))
  })
})
