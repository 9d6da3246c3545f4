import {cpSync, renameSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Project, ROOT} from '../support/cli.ts'
import {findProgram, skipBecause} from '../support/programs.ts'
import {inTerminal} from '../support/pty.ts'
import {diffOf, numbered, text, treeOf, writeEvents} from '../../plugins/patch/test/support.ts'

const QUESTION = 'Anything else cancels:'

async function reviewing(files: Record<string, string>, diff: string, options = {}) {
  const project = new Project(files)
  project.write({'x.diff': diff}, project.home)
  const terminal = inTerminal(project, ['patch', 'apply', join(project.home, 'x.diff')], options)
  return {project, terminal, screen: await terminal.waitFor(QUESTION)}
}

describe('the review, on a terminal', () => {
  const change = diffOf('f', 'a\n', 'b\n')

  it("shows what will be written in colour, never the model's text, and writes on APPLY", async () => {
    const reply = `Trust me, this is harmless.\n${text('--- f', '+++ f', '@@ -9 +9 @@', '-a', '+b\x1b[2K\u202e')}`
    const {project, terminal, screen} = await reviewing({f: 'a\n'}, reply)
    expect(screen).to.include('@@ -1 +1 @@').and.include('placed at line 1, not 9').and.not.include('Trust me')
    expect(terminal.raw()).to.include('\x1b[32m').and.not.include('b\x1b[2K').and.not.include('\u202e')
    expect(project.read('f')).to.equal('a\n')
    terminal.type('APPLY\r')
    expect(await terminal.exited).to.equal(0)
    expect(project.read('f')).to.equal('b\x1b[2K\u202e\n')
    const [proposed, approved] = writeEvents(project)
    expect(approved).to.deep.include({approval: {how: 'typed'}, diffDigest: proposed.diffDigest})
  })

  for (const [name, keys, code] of [
    ['Enter', '\r', 1],
    ['apply in small letters', 'apply\r', 1],
    ['Ctrl+D', '\x04', 1],
    ['Ctrl+C', '\x03', 130],
  ] as const) {
    it(`writes nothing on ${name}`, async () => {
      const {project, terminal} = await reviewing({f: 'a\n'}, change)
      terminal.type(keys)
      expect([await terminal.exited, project.read('f')]).to.eql([code, 'a\n'])
    })
  }

  it('asks at the terminal when the diff comes from a pipe, where APPLY approves nothing', async () => {
    const project = new Project({f: 'a\n', 'x.diff': `${change}APPLY\n`})
    const terminal = inTerminal(project, ['patch', 'apply', '-'], {shell: 'cat x.diff | "$@"'})
    await terminal.waitFor(QUESTION)
    expect(project.read('f')).to.equal('a\n')
    terminal.type('APPLY\r')
    expect([await terminal.exited, project.read('f')]).to.eql([0, 'b\n'])
  })

  it('writes only the files and hunks that were picked, after showing them again', async () => {
    const long = numbered(30)
    const both = long.replace('line 2\n', 'two\nmore\n').replace('line 28\n', 'late\n')
    const diff = change + diffOf('g', 'a\n', 'b\n') + diffOf('long', long, both)
    const {project, terminal} = await reviewing({f: 'a\n', g: 'a\n', long}, diff)
    terminal.type('PICK\r')
    for (const [question, answer] of [
      ['file 1 of 3', 'n'],
      ['file 2 of 3', 'y'],
      ['file 3 of 3', 'h'],
      ['hunk 1 of 2', 'n'],
      ['hunk 2 of 2', 'y'],
      ['APPLY to write 2 files', 'APPLY'],
    ]) {
      await terminal.waitFor(question)
      terminal.type(`${answer}\r`)
    }
    expect(await terminal.exited).to.equal(0)
    expect(['f', 'g', 'long'].map((path) => project.read(path))).to.eql(['a\n', 'b\n', long.replace('line 28', 'late')])
  })

  for (const [what, meddle] of Object.entries<(project: Project) => unknown>({
    'a file is edited': (project) => project.write({'d/g': 'a\nmine\n'}),
    'a new file is made first': (project) => project.write({new: 'mine\n'}),
    'a folder becomes a link': (project) => {
      renameSync(project.path('d'), project.path('moved'))
      symlinkSync('moved', project.path('d'))
    },
  })) {
    it(`refuses the approval as stale if ${what} during the review`, async () => {
      const diff = change + diffOf('d/g', 'a\n', 'b\n') + diffOf('new', undefined, 'x\n')
      const {project, terminal} = await reviewing({f: 'a\n', 'd/g': 'a\n'}, diff)
      meddle(project)
      const before = treeOf(project.root)
      terminal.type('APPLY\r')
      expect(await terminal.exited).to.equal(1)
      expect(await terminal.screen()).to.include('stale')
      expect(treeOf(project.root)).to.eql(before)
    })
  }

  it('fixes the demo with no key, shows the trace and runs its tests, within 80 columns', async function () {
    if (!findProgram('bwrap')) skipBecause(this, 'bwrap is not on PATH.')
    const project = new Project()
    cpSync(join(ROOT, 'fixtures/demo'), project.root, {recursive: true})
    const terminal = inTerminal(project, ['patch', 'fix'], {columns: 80})
    await terminal.waitFor('Test the fixes with npm test')
    terminal.type('\r')
    const screen = await terminal.waitFor(QUESTION)
    expect(screen).to.match(/Fixes 3 findings[^]*src\/server.js:7 [^]*Leaves 1 finding[^]*passed {2}npm test/)
    terminal.type('APPLY\r')
    expect(await terminal.exited).to.equal(0)
    expect(project.read('src/tracking.js')).to.include("execFileSync('grep', [")
    expect((await terminal.screen()).split('\n').filter((line) => line.length > 80)).to.eql([])
    expect((await project.json(['security', 'scan'])).result.findings).to.have.length(1)
  })
})
