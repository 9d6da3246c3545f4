import {existsSync, mkdirSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Project, scratchFolder} from '../support/cli.ts'
import {findProgram, needsPrograms} from '../support/programs.ts'
import {appears, sandboxed, sessionOf, thatWork} from './support.ts'

const AUTHOR = {'.gitconfig': '[user]\nname = Test\nemail = test@example.com\n[protocol "file"]\nallow = always\n'}

function repository(files: Record<string, string> = {a: 'a\n'}) {
  const project = new Project(files).commit()
  return project.write(AUTHOR, project.home)
}

/** The same home, with another folder as the workspace. */
const at = (project: Project, root: string): Project => Object.create(project, {root: {value: root}})

async function succeeds(project: Project, command: string, request = {}) {
  const {status, output} = await sandboxed(project, `set -e; ${command}`, request)
  expect(status, output).to.equal(0)
  expect(output).to.not.match(/error:|fatal:|terminal221b:/)
  return output
}

/** A clone whose origin has the branch `topic` as well. */
function clone() {
  const origin = repository()
  origin.git('branch', 'topic')
  const project = at(origin, scratchFolder())
  project.git('clone', '-q', origin.root, '.')
  return project
}

function monorepo() {
  const top = repository({'.gitignore': 'dist\n', 'app/a': 'a\n', 'lib/b': 'b\n'})
  top.git('checkout', '-qb', 'wide')
  top.write({'lib/b': 'wide\n'}).commit().git('checkout', '-qb', 'narrow', 'main')
  top.write({'app/a': 'narrow\n'}).commit().git('checkout', '-q', 'main')
  return {top, app: at(top, top.path('app'))}
}

const armings = (folder: string) => [
  `echo x >> ${folder}/config`,
  `touch ${folder}/hooks/pre-commit`,
  `echo x > ${folder}/commondir`,
  `mv ${folder} ${folder}.old`,
  'git config core.fsmonitor ./x',
]

describe('git in the sandbox', () => {
  needsPrograms('bwrap', 'git')

  describe('config', () => {
    it('takes harmless changes, in place, as git outside would make them', async () => {
      const script = `git checkout -q topic; git branch -m topic renamed; git switch -qc other --track origin/topic
        git branch -u origin/main; git config user.name 'Some One'; git remote add up https://example.com/a.git
        git remote rename up fork; git remote set-url fork git@example.com:b.git; git branch -d renamed
        git init -q --bare /tmp/bare-$$; git remote add -f near /tmp/bare-$$; git push -qu near other
        git remote remove near; rm -rf /tmp/bare-$$; git worktree add -q --track -b side side origin/topic
        git -c alias.co=checkout co -qb aliased origin/main; git init -q`
      const project = clone()
      const {ino} = statSync(project.path('.git/config'))
      await succeeds(project, script)
      expect(
        project.git('config', '--local', '--get-regexp', '^(branch|user|remote.[^o])').split('\n'),
      ).to.have.members([
        ...['branch.main.remote origin', 'branch.main.merge refs/heads/main', 'user.name Some One'],
        ...['remote.fork.url git@example.com:b.git', 'remote.fork.fetch +refs/heads/*:refs/remotes/fork/*'],
        ...['branch.side.remote origin', 'branch.side.merge refs/heads/topic'],
        ...['branch.aliased.remote origin', 'branch.aliased.merge refs/heads/main', ''],
      ])
      expect(statSync(project.path('.git/config')).ino).to.equal(ino)
      expect(project.git('-C', 'side', 'branch', '--show-current')).to.equal('side\n')
    })

    it('renames the current branch, with the notes that an editor keeps under it', async () => {
      const project = clone()
      project.git('config', 'branch.main.vscode-merge-base', 'origin/main')
      await succeeds(project, 'git branch -m trunk')
      expect(project.git('status', '-sb')).to.equal('## trunk...origin/main\n')
      expect(project.git('config', 'branch.trunk.vscode-merge-base')).to.equal('origin/main\n')
    })

    it('refuses whatever could run a program, and says so', async () => {
      const project = clone()
      project.git('config', 'core.hooksPath', '.githooks')
      const before = project.read('.git/config')
      const settings = ['core.pager x', 'alias.x !x', 'include.path x', '--unset core.hooksPath', 'core.bare true']
      settings.push('remote.origin.uploadpack x', 'submodule.a.update !x', 'branch.main.mergeoptions -sx')
      settings.push('branch.main.remote ./here', "user.name $'a\\n[core]'", '--rename-section remote.origin filter.x')
      const urls = ['ext::x', 'x://y', 'ssh://-oProxyCommand=x', './here', `file://${project.root}/x`, '/proc/self/cwd']
      const refused = [...settings.map((each) => `git config ${each}`), ...urls.map((url) => `git remote add r ${url}`)]
      const unchanged = 'git config core.hooksPath .githooks'
      expect(await thatWork(project, [...refused, unchanged])).to.eql([unchanged])
      expect(project.read('.git/config')).to.equal(before)
      const {status, warnings} = await sandboxed(project, 'git config core.editor x')
      expect([status, warnings.join()]).to.match(/^1,.*core\.editor.*outside the sandbox/)
    })

    it('stays read-only after a change, and is changed before the command goes on', async () => {
      const project = repository()
      const running = sandboxed(
        project,
        'git config user.name New; touch 1; until test -e 2; do sleep 0.02; done; : >> .git/config',
      )
      await appears(project.path('1'))
      expect(project.read('.git/config')).to.include('name = New')
      project.write({2: ''})
      expect((await running).output).to.include('Read-only file system')
    })

    it('names what appeared in a config that was replaced from outside meanwhile', async () => {
      const project = repository()
      const running = sandboxed(project, 'touch 1; until test -e 2; do sleep 0.02; done')
      await appears(project.path('1'))
      project.git('config', 'core.pager', 'less')
      project.write({2: ''})
      expect((await running).warnings.join()).to.match(/replaced from outside.*core\.pager/)
    })

    it('refuses whole what it could only half do', async () => {
      const {top, app} = monorepo()
      top.git('worktree', 'add', '-q', 'app/side', 'wide')
      const {stdout, stderr} = await sandboxed(app, 'git init || echo no; git worktree remove side || echo no')
      expect([stdout, stderr.match(/yourself/g)?.length]).to.eql(['no\nno\n', 2])
      expect(top.git('-C', 'app/side', 'status', '--short')).to.equal('')
    })

    it("keeps the shadow from a hook's own git", async () => {
      const project = clone()
      mkdirSync(project.path('.git/hooks'), {recursive: true})
      project.write({hook: '#!/bin/sh\ngit rev-parse --git-common-dir > seen\n'})
      project.git('-c', 'alias.arm=!install -m 755 hook .git/hooks/post-checkout', 'arm')
      await succeeds(project, 'git checkout -q topic')
      expect(project.read('seen')).to.match(/\.git\n$/)
    })

    it('starts a repository at the root, guarded from the first', async () => {
      const project = new Project({a: ''})
      project.write(AUTHOR, project.home)
      const start = 'git init -qb trunk && git add -A && git commit -qm first'
      expect(await thatWork(project, [start, ...armings('.git')])).to.eql([start])
      expect(project.git('log', '--format=%s%d', '--name-only')).to.equal('first (HEAD -> trunk)\n\na\n')
    })

    it('sets up submodules, and moves those that are there', async () => {
      const library = repository()
      const origin = repository()
      origin.git('submodule', '-q', 'add', library.root, 'lib')
      origin.commit().git('-C', 'lib', 'commit', '-q', '--allow-empty', '-m', 'Unshared')
      await succeeds(origin, 'git submodule update --init --recursive')
      expect(origin.git('status', '--short')).to.equal('')

      const project = at(origin, scratchFolder())
      project.git('clone', '-q', origin.root, '.')
      project.userConfig({sandbox: {readable: [library.root]}})
      const {output, warnings} = await sandboxed(project, 'git submodule update --init')
      expect([project.read('lib/a'), ...warnings], output).to.eql(['a\n'])
      expect(project.git('submodule', 'status')).to.match(/^ \w+ lib/)
    })
  })

  for (const profile of ['standard', 'strict']) {
    describe(`with its folder outside the workspace (${profile})`, () => {
      it('commits in a linked worktree, and leaves the others alone', async () => {
        const main = repository()
        const [own, other] = ['own', 'other'].map((name) => join(scratchFolder(), name))
        for (const folder of [own, other]) main.git('worktree', 'add', '-q', folder)
        const allowed = ['echo b > a && git commit -qam b', 'git branch -m renamed', 'git config pull.ff only']
        const refused = [...armings(main.path('.git')), ...armings(main.path('.git/worktrees/own')).slice(2)]
        refused.push(`mv ${main.path('.git/worktrees')} ${main.path('.git/old')}`, 'echo x > .git')
        const tried = [...allowed, ...refused, 'git worktree prune; false']
        expect(await thatWork(at(main, own), tried, {profile})).to.eql(allowed)
        expect(main.git('show', 'renamed:a')).to.equal('b\n')
        expect(main.git('-C', other, 'status', '-sb')).to.equal('## other\n')
      })

      it('commits in a submodule', async () => {
        const outer = repository()
        outer.git('submodule', '-q', 'add', repository().root, 'lib')
        const allowed = ['echo b > a && git commit -qam b']
        const refused = armings(outer.path('.git/modules/lib'))
        expect(await thatWork(at(outer, outer.path('lib')), [...allowed, ...refused], {profile})).to.eql(allowed)
        expect(outer.git('-C', 'lib', 'show', 'HEAD:a')).to.equal('b\n')
      })

      it("commits a package's changes and no others", async () => {
        const {top, app} = monorepo()
        const script =
          'git checkout -q narrow; echo c > a; mkdir dist; touch new dist/x; git stash -qu; git stash pop -q'
        expect(await succeeds(app, `${script}; git status -s; git add -A; git commit -qam c`, {profile})).to.equal(
          ' M a\n?? new\n',
        )
        expect(top.git('show', '--name-status', '--format=')).to.equal('M\tapp/a\nA\tapp/new\n')
        expect(top.git('status', '--short') + top.git('ls-files', '-v')).to.match(/^(H .*\n){4}$/)
        const unshimmed = `${findProgram('git')} commit -qam empty`
        expect(await thatWork(app, [unshimmed, ...armings('../.git')], {profile})).to.eql([])
        expect(await thatWork(app, ['cat ../lib/b'], {profile})).to.have.length(profile === 'strict' ? 0 : 1)
      })

      it('refuses to change files of the rest of a monorepo', async () => {
        const {top, app} = monorepo()
        const commands = ['checkout wide', 'merge wide', 'rebase wide', 'reset --hard wide', 'cherry-pick wide']
        commands.push('pull . wide', 'restore -s wide :/', 'switch -c new wide')
        const {output} = await sandboxed(app, commands.map((each) => `git ${each} && echo ran`).join('\n'), {profile})
        expect(output.match(/lib\/b\n.*--add-dir/g), output).to.have.length(commands.length)
        expect(output).to.not.include('ran\n')
        expect(top.git('status', '-sb') + top.git('log', '--format=%s')).to.equal('## main\nChange\n')
      })
    })
  }

  it('guards the repositories in a granted folder, and those that are made there', async () => {
    const {top, app} = monorepo()
    const other = repository()
    const request = {writable: [top.root, other.root]}
    const allowed = ['git checkout wide', `git -C ${other.root} commit --allow-empty -m x`]
    const refused = [...armings('../.git'), ...armings(other.path('.git'))]
    expect(await thatWork(app, [...allowed, ...refused], request)).to.eql(allowed)
    expect(top.read('lib/b')).to.equal('wide\n')
    await sandboxed(app, `cd ${other.root} && git init -q new && git -C new config core.pager x`, request)
    expect(existsSync(other.path('new/.git/config.untrusted'))).to.equal(true)
  })

  it('gives a background job no repository to write', async () => {
    const {app} = monorepo()
    const {run, jobs, finish} = await sessionOf(app)
    const started = await run('git status -s && git branch made', {background: true})
    const {status, warnings} = started.job ? await jobs.read(started.job, {waitMs: 30_000}) : started
    await finish()
    expect([status, [...started.warnings, ...warnings].join()]).to.match(/^128,.*background job/)
  })

  it('writes to no repository that merely is pointed at, holds the home folder, or ignores the workspace', async () => {
    const victim = repository({'.gitignore': 'ignored\n', 'ignored/a': '', 'home/project/a': ''})
    victim.git('worktree', 'add', '-q', join(scratchFolder(), 'real'))
    const crafted = (files: Record<string, string>) => at(victim, new Project(files).root)
    const forged = crafted({'.git': 'gitdir: own', 'own/HEAD': 'ref: refs/heads/main\n', 'own/gitdir': '../.git'})
    const inHome = at(victim, victim.path('home/project'))
    const projects = [
      crafted({'.git': `gitdir: ${victim.path('.git')}\n`}),
      crafted({'.git': `gitdir: ${victim.path('.git/worktrees/real')}\n`}),
      forged.write({'own/commondir': victim.path('.git')}),
      at(victim, victim.path('ignored')),
      Object.create(inHome, {env: {value: {...victim.env, HOME: victim.path('home')}}}),
    ]
    for (const project of projects) {
      const {status, warnings, output} = await sandboxed(project, 'git branch made')
      expect([status, warnings.join()], output).to.match(/^128,.*--add-dir/)
    }
    expect(existsSync(victim.path('.git/refs/heads/made'))).to.equal(false)
  })
})
