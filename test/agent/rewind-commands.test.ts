import {execFileSync} from 'node:child_process'
import {existsSync, readdirSync, readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import {expect} from 'chai'
import type {Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {calls, closesSessions, desk} from './support.ts'

const ALWAYS = {settings: {approve: 'always'}} as const
const COMMIT = 'git -c user.name=T -c user.email=t@example.com commit -qam Change'
const LINES = Array.from({length: 20}, (_, at) => `line ${at}\n`).join('')

const shell = (command: string) => calls(['shell', {command}])
const inBash = (project: Project, script: string) =>
  // t221b:allow[js-shell-command] The scripts are this file's own.
  execFileSync('bash', ['-ec', script], {cwd: project.root, env: project.env, encoding: 'latin1'})
/** Every name with its kind, mode, target and bytes. */
const picture = (project: Project) =>
  inBash(project, `find . -name .git -prune -o -printf '%p %y %m %l\\n' -type f -exec cksum {} + | sort`)
const reasons = ({unrestored}) => Object.fromEntries(unrestored.map(({path, reason}) => [path, reason]))
const kept = (project: Project) =>
  readdirSync(join(project.state, 'undo')).map((name) => join(project.state, 'undo', name))

describe('rewinding commands', () => {
  closesSessions()
  needsPrograms('bwrap', 'git')

  it('takes back every kind of change after a resume, and that can be undone in turn', async () => {
    const files = {edited: 'a\n', 'dir/gone': 'b\n', run: 'c\n', image: Buffer.of(0, 1, 255), moved: 'd\n', flat: 'e\n'}
    const changes = [
      `echo A >edited; rm -r dir; chmod 755 run; printf '\\0\\2' >image; mv moved there; ln -sfn run link; rm old-link`,
      `ln -s /etc new-link; ln -sf run flat; mkdir -p new/deep new/empty; echo >new/deep/file; echo 2 >$'caf\\xe9'`,
    ]
    const {project, open} = await desk(files, shell(changes.join('; ')), 'Done.')
    inBash(project, `chmod 640 dir/gone; ln -s edited link; ln -s nowhere old-link; echo 1 >$'caf\\xe9'`)
    const before = picture(project)
    const first = await open(ALWAYS)
    await first.send('Go')
    await first.close()
    const after = picture(project)
    const {restored, unrestored} = await (await open({resume: first.status.id})).rewind(1)
    expect([unrestored, picture(project)]).to.eql([[], before])
    expect(restored).to.include.members(['caf\\xe9', 'dir/gone', 'new-link'])

    const {changes: log} = (await project.json(['patch', 'log'])).result
    expect(log.map(({summary}) => summary)).to.eql(['rewind to before turn 1'])
    await project.json(['patch', 'undo', log[0].id, '--yes'])
    expect(picture(project)).to.equal(after.replace(/.*new\/empty.*\n/, ''))
  })

  it("is interleaved with edits, and leaves the user's later changes", async () => {
    const edit = (old: string, text: string) => calls(['edit', {path: 'a', old, new: text}])
    const {project, open} = await desk(
      {a: LINES, b: LINES, c: LINES, image: Buffer.of(0, 10, 1, 10, 2, 10, 3, 10, 4)},
      edit('line 1\n', 'one\n'),
      shell(`sed -i 's/^one/uno/; s/line 2$/two/' a b c; sed -i 's/\\x01/x/' image; echo new >made`),
      edit('uno\n', 'eins\n'),
      'Done.',
    )
    const session = await open(ALWAYS)
    await session.send('Go')
    inBash(project, `sed -i s/two/mine/ b; echo mine | tee -a c made; printf 5 >>image`)
    const plan = await session.rewind(1)
    expect([plan.restored, Object.keys(reasons(plan))]).to.eql([
      ['a', 'c'],
      ['b', 'image', 'made'],
    ])
    expect(['a', 'b', 'c', 'made'].map((name) => project.read(name))).to.eql([
      LINES,
      LINES.replace('line 2\n', 'mine\n'),
      `${LINES}mine\n`,
      'new\nmine\n',
    ])
  })

  it('puts back a file that became a folder, and a folder that became a link', async () => {
    const {project, open} = await desk(
      {file: 'a', used: 'b', 'folder/in': 'c', 'other/in': 'd'},
      shell('rm -r file used folder; mkdir file used; echo | tee file/new used/new; ln -s other folder'),
      'Done.',
    )
    const session = await open(ALWAYS)
    await session.send('Go')
    project.write({'used/mine': 'e'})
    const plan = await session.rewind(1)
    expect(plan.restored).to.eql(['file', 'file/new', 'folder', 'folder/in', 'used/new'])
    expect(reasons(plan)).to.have.keys('used')
    expect(['file', 'folder/in', 'other/in', 'used/mine'].map((name) => project.read(name)).join('')).to.equal('acde')
  })

  it('shows the diffs redacted and bounded, and keeps no secret file', async () => {
    const value = ['k7Qm', '2xVr9', 'Lp4Zt', '8Wn3'].join('')
    const {project, open, entries} = await desk(
      {a: 'one\n', same: 'same\n', '.gitignore': '.env\n'},
      shell('seq 50000 >long'),
      shell(`v=$(echo ${[...value].reverse().join('')} | rev); echo TOKEN=$v >.env; echo $v >a; touch same; false`),
      'Done.',
    )
    const session = await open(ALWAYS)
    await session.send('Go')
    const [long, short] = entries.filter((entry) => entry.type === 'tool')
    expect(short.diff).to.match(/^diff --git a\/a b\/a\n[^]*-one\n\+\[REDACTED:\w+\]\n$/)
    expect(short.output).to.include('2 files changed: .env, a')
    expect(long.diff).to.have.length.below(40_000).and.include('The diff is cut short')
    const plan = await session.planRewind(1)
    expect(plan.diff).to.include('+one').and.not.include(value)
    expect(reasons(plan)).to.eql({'.env': 'It is a secret or hidden file, so no copy was kept.'})
    for (const path of kept(project)) {
      expect(statSync(path).mode & 0o777).to.equal(0o600)
      expect(readFileSync(path, 'latin1')).to.not.include(`TOKEN=${value}`)
    }
    await session.close()
    await project.json(['sessions', 'delete', session.status.id])
    expect(kept(project)).to.eql([])
  })

  it('says what it cannot restore, and removes no file that would be lost', async () => {
    const {project, open} = await desk(
      {a: 'a\n', '.gitignore': 'data/\n', 'data/only': 'precious', large: Buffer.alloc(9 << 20)},
      shell(`mv data/only here; mv large renamed; echo b >a; ${COMMIT}`),
      'Done.',
    )
    project.commit()
    const session = await open(ALWAYS)
    await session.send('Go')
    const plan = await session.rewind(1)
    expect([plan.restored, project.read('a'), project.read('here')]).to.eql([['a'], 'a\n', 'precious'])
    expect(reasons(plan)).to.have.keys('HEAD', 'here', 'large', 'renamed')
    expect(reasons(plan).large).to.include('over 8')
    expect(reasons(plan).HEAD).to.include('Commits, branches and the index stay')
  })

  it("uses an earlier run's cache in a large repository, but not for a file that has been edited since", async () => {
    const many = Object.fromEntries(Array.from({length: 2100}, (_, at) => [`src/${at}`, `${at}\n`]))
    const {project, context, open} = await desk(many, shell('true'), 'Done.', shell('echo | tee src/[123]'), 'Done.')
    project.commit().write({'src/2': 'uncommitted\n'})
    // Only files that have stood for two seconds go into the index.
    await setTimeout(2200)
    await project.json(['run', '--approve', 'always', 'Go'])
    expect(readdirSync(context.directories.cache, {recursive: true}).join()).to.include('/blobs')
    project.write({'src/3': 'x\n'})
    const session = await open(ALWAYS)
    await session.send('Go')
    expect((await session.rewind(1)).unrestored).to.eql([])
    expect([1, 2, 3].map((name) => project.read(`src/${name}`))).to.eql(['1\n', 'uncommitted\n', 'x\n'])
  })

  it('takes the old contents of a larger repository from git, with no filter run', async () => {
    const many = Object.fromEntries(Array.from({length: 1100}, (_, at) => [`src/${at}`, `${at}\n`]))
    const names = 'clean dirty skipped assumed crlf coded untracked inner/a'
    const {project, open} = await desk(
      {...many, ...Object.fromEntries(names.split(' ').map((name) => [name, `${name}\n`])), crlf: 'a\r\nb\r\n'},
      shell(`for f in ${names}; do echo changed >$f; done; rm src/7; git add src clean; git reset -q`),
      shell('echo again >clean; echo again >src/8'),
      'Done.',
    )
    const ran = join(project.home, 'ran')
    project.write({'.gitattributes': 'crlf text eol=crlf\ncoded filter=code\n'}).git('init', '-q')
    project.git('config', 'filter.code.clean', `touch ${ran} 2>/dev/null; tr a-z b-za`)
    inBash(
      project,
      `git init -q inner; git -C inner add a; git add src clean dirty skipped assumed crlf coded 2>/dev/null
      git update-index --skip-worktree skipped; git update-index --assume-unchanged assumed
      for f in dirty skipped assumed; do echo mine >>$f; done; touch coded; rm ${ran}`,
    )
    const before = picture(project)
    const session = await open(ALWAYS)
    await session.send('Go')
    expect((await session.rewind(1)).unrestored).to.eql([])
    expect([picture(project), existsSync(ran)]).to.eql([before, false])
  })
})
