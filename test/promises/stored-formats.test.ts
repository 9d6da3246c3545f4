import {cpSync, readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {readPrompts} from '../../src/kit/src/private/journal/prompt-history.ts'
import {parseJournal} from '../../src/kit/src/private/journal/reader.ts'
import {calls} from '../agent/support.ts'
import {cast, delegate} from '../subagents/support.ts'
import {scratchFolder} from '../support/cli.ts'
import {modelServer, sentText, toolResults} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {inSample, SAMPLES, WORKSPACE} from './sample.ts'

const releases = readdirSync(SAMPLES).filter((name) => /^\d/.test(name))

for (const release of releases) {
  describe(`what release ${release} stored`, () => {
    needsPrograms('bwrap')
    let folder: string
    let run: ReturnType<typeof inSample>
    const read = (path: string) => readFileSync(join(folder, 'project', path), 'utf8')

    beforeEach(async () => {
      folder = scratchFolder()
      cpSync(join(SAMPLES, release), folder, {recursive: true})
      run = inSample(folder)
      expect((await run('plugins enable patch')).changed).to.equal(true)
    })

    it('gives the same settings, trust, account and prompts', async () => {
      expect((await run('config get policy')).value).to.eql({deny: ['git push *'], allow: ['make']})
      expect((await run('auth status openai')).providers[0].accounts[0]).to.include({name: 'work', active: true})
      expect((await run('agents list')).agents[0]).to.include({name: 'claude-code', gate: 'fired'})
      expect(readPrompts(join(folder, 'state/terminal221b'), WORKSPACE)).to.eql(['Tidy the notes'])
    })

    it('has a baseline that still matches, and a scope that still holds', async () => {
      const {suppressed} = await run('security scan old.py')
      expect(suppressed.map(({finding, by}) => [finding.rule, by])).to.eql([['py-pickle', 'baseline']])
      expect((await run('scope validate scope.json')).outOfScope).to.eql(['https://shop.example.com/admin'])
    })

    it('has journals whose every line is understood, searched and imported no second time', async () => {
      const journals = join(folder, 'state/terminal221b/journals')
      const contents = () => readdirSync(journals).map((name) => readFileSync(join(journals, name)))
      const before = contents()
      for (const bytes of before) {
        const {events, brokenLines} = parseJournal(bytes)
        expect([events.length, brokenLines]).to.eql([bytes.toString().split('\n').length - 1, []])
      }
      expect((await run('history search recorded-words')).hits[0]).to.include({exitCode: 0})
      await run('agents import claude.jsonl codex.jsonl')
      expect(contents()).to.eql(before)
    })

    it('has a session that resumes, with its notes', async () => {
      const {reply, requests} = cast({
        'Tidy the notes': [delegate('librarian', 'Recall'), 'Done.'],
        Recall: [calls(['memory_read', {name: 'notes'}]), 'Read.'],
      })
      const server = await modelServer(reply)
      const {id} = (await run('sessions list')).sessions.find(({command}) => command === 'run')
      await inSample(folder, server.env)(`run --resume ${id} Again`).finally(server.close)
      expect(sentText(requests['Tidy the notes'][0])).to.include('The notes are final.')
      expect(toolResults(requests.Recall[1])[0].text).to.equal('They are final.\n')
    })

    it('has a change that can be undone, and an approved task that can be applied', async () => {
      await run(`patch undo --yes ${(await run('patch log')).changes[0].id}`)
      expect(read('notes.txt')).to.equal('draft\n')
      await run('case task apply task.json approval.json')
      expect(read('src/add.py')).to.include('a + b')
    })

    it('has a proof, a sealed case and a store that verify', async () => {
      expect((await run('proof verify proof --public-key ../config/terminal221b/keys/desk.pub')).verified).to.equal(
        true,
      )
      expect(await run('case store verify')).to.include({ok: true, revisions: 2, signatures: 1, seals: 1})
      expect((await run('case store retention')).windowsFrom).to.equal('file')
      const dossier = await run('case dossier case.json --default-store --require-seal --now 2026-12-27T00:00:00Z')
      expect(dossier.cases[0]).to.include({caseId: 'library-renewals', eligibility: 'eligible'})
    })
  })
}
