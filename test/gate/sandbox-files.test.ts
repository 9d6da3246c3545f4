import {chmodSync, existsSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Project, scratchFolder} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {needsPrograms} from '../support/programs.ts'
import {appears, failureOf, sandboxed, thatWork} from './support.ts'

const GIT = 'git -c user.name=Test -c user.email=test@example.com'
const listing = (project: Project) => readdirSync(project.root, {recursive: true}).sort()

describe('the sandbox', () => {
  needsPrograms('bwrap', 'git')

  for (const profile of ['standard', 'strict']) {
    describe(profile, () => {
      it('takes writes only in the workspace and a private temp folder', async () => {
        const project = new Project({'a é/b.txt': 'b'})
        const allowed = ['echo x > new.txt', 'mv "a é" c', 'touch "$(mktemp)"', 'echo x > /dev/stderr']
        const refused = ['touch ~/new', `touch ${scratchFolder()}/new`, 'test -w /usr', 'test -w /etc', 'test -w /']
        expect(await thatWork(project, [...allowed, ...refused], {profile})).to.eql(allowed)
        await sandboxed(project, `touch ${project.root}.sibling`, {profile})
        expect(existsSync(`${project.root}.sibling`)).to.equal(false)
      })

      it('hides secret files, ignored or not, and cannot be made to uncover them', async () => {
        const files = ['.env', 'deep/er/.env.local', 'keys/server.pem', 'real-env']
        const project = new Project({'.gitignore': '.env*\nkeys\n', '.env.example': 'NAME='})
        project.write(Object.fromEntries(files.map((file) => [file, 'hush'])))
        symlinkSync('real-env', project.path('.env.production'))
        project.write({'node_modules/certs/ca.pem': 'public'})
        const allowed = ['grep NAME .env.example', 'grep public node_modules/certs/ca.pem']
        const refused = [
          ...files.map((file) => `grep hush ${file}`),
          'f=.env && grep hush "$f"',
          'grep -R hush .',
          'echo x > .env',
          'mv .env plain',
          'ln .env plain',
          'mv -T keys node_modules/keys',
          'umount .env',
        ]
        expect(await thatWork(project, [...allowed, ...refused], {profile})).to.eql(allowed)
        expect(project.read('keys/server.pem')).to.equal('hush')
      })

      it("hides credentials and terminal221b's own folders", async () => {
        const files = ['.ssh/id', '.aws/config', '.netrc', '.cargo/credentials.toml', '.config/terminal221b/auth']
        files.push('.local/state/terminal221b/x', '.local/share/terminal221b/x', 'private/x')
        const project = new Project().userConfig({sandbox: {hidden: ['~/private'], readable: ['~/shared']}})
        project.write(Object.fromEntries([...files, 'notes', 'shared/x'].map((file) => [file, 'hush'])), project.home)
        const reads = [...files, 'shared/x', 'notes'].map((file) => `grep hush ~/${file}`)
        expect(await thatWork(project, reads, {profile})).to.eql(
          reads.slice(files.length, profile === 'strict' ? -1 : undefined),
        )
      })

      it('passes on no key, under any name', async () => {
        const env = {
          ANTHROPIC_API_KEY: 'hush-1',
          DB_PASSWORD: 'hush-2', // t221b:allow
          DATABASE_URL: 'postgres://app:hush-3@localhost/app', // t221b:allow
          SSH_AUTH_SOCK: '/hush-4',
          INNOCENT: fakeSecret('github-personal-token'),
          GRANTED_TOKEN: 'granted',
          APP_MODE: 'ordinary',
        }
        const project = new Project().userConfig({sandbox: {env: ['GRANTED_TOKEN']}})
        const {stdout} = await sandboxed(project, 'env; cat /proc/[0-9]*/environ', {env, profile})
        expect(stdout)
          .to.include('GRANTED_TOKEN=granted')
          .and.not.match(/hush|INNOCENT/)
        expect(stdout.includes('APP_MODE=ordinary')).to.equal(profile === 'standard')
      })
    })
  }

  it('lets git commit, but not change its hooks or config', async () => {
    const project = new Project({'a.txt': 'a'}).commit()
    rmSync(project.path('.git/hooks'), {recursive: true})
    const config = project.read('.git/config')
    const allowed = [`echo b > b.txt && git add -A && ${GIT} commit -m b`, 'git checkout -b other']
    const refused = [
      'git config core.fsmonitor ./x',
      'echo x >> .git/config',
      'mkdir -p .git/hooks && touch .git/hooks/pre-commit',
      'rmdir .git/hooks',
      'echo ../x > .git/commondir',
      'echo x > .git/config.worktree',
      'mv .git .git-old',
    ]
    expect(await thatWork(project, [...allowed, ...refused])).to.eql(allowed)
    expect(project.git('log', '--format=%s')).to.equal('b\nChange\n')
    expect(project.read('.git/config')).to.equal(config)
    expect(readdirSync(project.path('.git')))
      .to.not.include.members(['hooks'])
      .and.not.include('commondir')
  })

  it('guards hooks and config that live in the work tree', async () => {
    const project = new Project({'.husky/_/pre-commit': '', '.husky/pre-commit': '', 'scripts/check': ''}).commit()
    project.git('config', 'core.hooksPath', '.husky/_')
    project.git('config', 'include.path', '../team/git.conf')
    symlinkSync('../../scripts/check', project.path('.git/hooks/pre-push'))
    const writes = ['.husky/_/pre-commit', '.husky/pre-commit', 'scripts/check', 'team/git.conf', 'scripts/other']
    const commands = ['mv scripts moved', ...writes.map((path) => `echo x >> ${path}`)]
    expect(await thatWork(project, commands)).to.eql(['echo x >> scripts/other'])
    expect(existsSync(project.path('team'))).to.equal(false)
  })

  it('guards submodules and nested repositories', async () => {
    const project = new Project().commit()
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', new Project({x: ''}).commit().root, 'lib/sub')
    project.git('init', '-q', 'nested')
    const paths = ['.git/modules/lib/sub/config', '.git/modules/lib/sub/hooks/x', 'lib/sub/.git', 'nested/.git/config']
    const refused = [...paths.map((path) => `echo x >> ${path}`), 'mv lib old', 'mv .git/modules/lib .git/old']
    const allowed = [`${GIT} -C lib/sub commit --allow-empty -m x`, 'touch lib/sub/y']
    expect(await thatWork(project, [...allowed, ...refused])).to.eql(allowed)
  })

  it('sets aside what a new repository below the top would run', async () => {
    const project = new Project()
    expect(await thatWork(project, ['echo gitdir: x > .git', 'git init plain'])).to.eql(['git init plain'])
    const {warnings} = await sandboxed(project, 'git init a && cd a && git config core.pager ./x && touch .git/hooks/x')
    expect(warnings).to.have.length(2)
    expect(readdirSync(project.path('a/.git'))).to.include.members(['config.untrusted', 'hooks.untrusted'])
    expect(existsSync(project.path('plain/.git/config'))).to.equal(true)
    expect(readdirSync(project.root)).to.eql(['a', 'plain'])
  })

  it('puts back a guarded link that was replaced', async () => {
    const project = new Project({'hooks/pre-commit': ''}).commit()
    rmSync(project.path('.git/hooks'), {recursive: true})
    symlinkSync('../hooks', project.path('.git/hooks'))
    const {warnings} = await sandboxed(project, 'echo x > hooks/pre-commit; rm .git/hooks && mkdir .git/hooks')
    expect(warnings.join()).to.include('.git/hooks')
    expect(readlinkSync(project.path('.git/hooks'))).to.equal('../hooks')
    expect(project.read('hooks/pre-commit')).to.equal('')
  })

  it('does not let git take a hidden, tracked file for an emptied one', async () => {
    const project = new Project({'test/my key.pem': 'hush\n', '.npmrc': '_auth=hush\n', 'a.txt': 'a\n'}).commit()
    const {output, status} = await sandboxed(
      project,
      `echo b > a.txt; cat .npmrc; git diff && git add -A && ${GIT} commit -qm b`,
      {profile: 'strict'},
    )
    expect([status, output.includes('+b'), output.includes('hush')]).to.eql([0, true, false])
    expect(project.git('show', '--name-only', '--format=')).to.equal('a.txt\n')
    expect(project.git('status', '--short')).to.equal('')
  })

  it('guards .terminal221b, whether or not it exists, and leaves nothing behind', async () => {
    const writes = ['mkdir -p .terminal221b && echo {} > .terminal221b/config.json', 'mv .terminal221b old']
    for (const project of [new Project({a: ''}), new Project().projectConfig({version: 1})]) {
      const before = listing(project)
      expect(await thatWork(project, writes)).to.eql([])
      expect(listing(project)).to.eql(before)
    }
  })

  it('keeps a guard up for a command that outlasts another', async () => {
    const project = new Project()
    const waitFor = (name: string) => `until test -e ${name}; do sleep 0.02; done`
    const first = sandboxed(project, `touch 1; ${waitFor('2')}`)
    await appears(project.path('1'))
    const second = sandboxed(project, `touch 2; ${waitFor('3')}; mkdir -p .terminal221b/x`)
    await first
    project.write({3: ''})
    expect((await second).status).to.equal(1)
    expect(listing(project)).to.eql(['1', '2', '3'])
  })

  it('guards settings and start-up files when the workspace is the home folder', async () => {
    const project = new Project({'.vimrc': ''})
    const writes = [
      'echo x > .vimrc',
      'mkdir -p .config/terminal221b && touch .config/terminal221b/config.json',
      'touch a',
    ]
    expect(await thatWork(project, writes, {env: {HOME: project.root}})).to.eql(['touch a'])
  })

  it('hides a folder that it cannot look into', async () => {
    const project = new Project({'locked/.env': 'hush'})
    chmodSync(project.path('locked'), 0)
    expect(await thatWork(project, ['chmod 700 locked; grep hush locked/.env'])).to.eql([])
    chmodSync(project.path('locked'), 0o700)
  })

  it('mounts the workspace read-only on request', async () => {
    const project = new Project({a: ''}).commit()
    const allowed = ['cat a', 'git status', 'touch /tmp/x']
    expect(await thatWork(project, [...allowed, 'touch b', 'rm a'], {readOnly: true})).to.eql(allowed)
  })

  for (const profile of ['standard', 'strict']) {
    it(`runs in a throw-away worktree with the user's dependencies (${profile})`, async () => {
      const project = new Project({'.gitignore': 'node_modules\n.env', a: ''}).commit()
      project.write({'node_modules/dep/index.js': 'dep', 'node_modules/.cache/old': '', '.env': 'hush'})
      const root = join(project.state, 'worktrees/one')
      project.git('worktree', 'add', '--detach', root)
      const mounts = [{source: project.path('node_modules'), path: 'node_modules'}]
      const allowed = ['grep dep node_modules/dep/index.js', 'touch b', 'git log', 'touch node_modules/.cache/new']
      const refused = ['touch node_modules/x', `touch ${project.path('b')}`, `grep hush ${project.path('.env')}`]
      refused.push('echo x > .git', `touch ${project.path('.git/x')}`, `ls ${project.state}/journals`)
      expect(await thatWork(project, [...allowed, ...refused], {root, mounts, profile})).to.eql(allowed)
      expect(readdirSync(root)).to.eql(['.git', '.gitignore', 'a', 'b'])
      expect(readdirSync(project.path('node_modules/.cache'))).to.eql(['old'])
    })
  }

  it('refuses a mount point or a starting folder that leaves the root', async () => {
    const project = new Project()
    const source = scratchFolder()
    symlinkSync(scratchFolder(), project.path('link'))
    for (const request of [{mounts: [{source, path: '../x'}]}, {mounts: [{source, path: 'link/x'}]}, {cwd: 'link'}]) {
      expect((await failureOf(sandboxed(project, 'true', request))).code).to.equal('path_refused')
    }
    mkdirSync(project.path('sub'))
    expect((await sandboxed(project, 'pwd', {cwd: 'sub'})).stdout).to.equal(`${project.path('sub')}\n`)
  })
})
