import {execFileSync, spawn} from 'node:child_process'
import {createHash, randomUUID} from 'node:crypto'
import {once} from 'node:events'
import {cpSync, existsSync, readFileSync, rmSync} from 'node:fs'
import {homedir} from 'node:os'
import {join} from 'node:path'
import {text} from 'node:stream/consumers'
import {expect} from 'chai'
import {served, tarball} from '../dependencies/support.ts'
import {Project, scratchFolder} from '../support/cli.ts'
import {needsPrograms, skipBecause} from '../support/programs.ts'
import {sessionOf} from './support.ts'

const PROJECTS = join(process.env.TOOLS ?? join(homedir(), '.cache/terminal221b-ci'), 'everyday-projects')
const DATE = '2020-01-01T00:00:00Z'
/** What git would commit, and where it stands. */
const STATE = 'git rev-parse HEAD; git status --short --branch; git diff; git stash list'

const SECTIONS = readFileSync(new URL('everyday-work.txt', import.meta.url), 'utf8')
  .split(/^=== /m)
  .slice(1)
  .map((section) => {
    const [name, ...lines] = section.trim().split('\n')
    const steps = lines.map((line) => {
      const [, command, mark, rest] = /^(.*?)(?: #([>+]) (.*))?$/.exec(line)!
      return {command, refusal: mark === '>' ? new RegExp(rest) : undefined, isGranted: mark === '+'}
    })
    return {name, steps}
  })

const withoutTimes = (output: string) => output.replace(/\d+(\.\d+)? ?m?s\b/g, 'TIME')

describe('everyday work, inside the sandbox and outside it', function () {
  this.timeout(600_000)
  needsPrograms('bwrap', 'nsenter', 'openssl', 'pytest', 'pre-commit', 'go', 'cargo', 'mvn')
  before(function () {
    if (!existsSync(join(PROJECTS, 'pinned'))) skipBecause(this, '.ci/install/everyday-projects.sh has not been run.')
  })

  const manifest = {name: 'left-padded', version: '1.0.0', scripts: {postinstall: 'touch ran'}}
  let archive
  const registry = served(({url}, reply) => {
    archive ??= tarball(new Project(), 'package', {
      'package.json': JSON.stringify(manifest),
      'index.js': 'module.exports = 7',
    })
    const dist = {
      tarball: `${registry.url}/a.tgz`,
      integrity: `sha512-${createHash('sha512').update(archive).digest('base64')}`,
    }
    const listing = {name: url.slice(1), 'dist-tags': {latest: '1.0.0'}, versions: {'1.0.0': {...manifest, dist}}}
    reply.setHeader('content-type', 'application/json')
    reply.end(url === '/a.tgz' ? archive : JSON.stringify(listing))
  })

  /** The project as a developer has it: in git with a remote, with settings and test keys committed, and a real .env. */
  function checkedOut(name: string) {
    const project = new Project()
    Object.assign(project.env, {
      ...{GIT_AUTHOR_DATE: DATE, GIT_COMMITTER_DATE: DATE, DEPLOY_TOKEN: 'abcdefgh', NOTE: `/tmp/note-${randomUUID()}`},
      // The home is a scratch one, so version managers are told where this machine's toolchains are.
      PYENV_ROOT: process.env.PYENV_ROOT ?? join(homedir(), '.pyenv'),
      RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
      ...{GOCACHE: join(PROJECTS, 'go-cache'), GOPROXY: 'off', GOTOOLCHAIN: 'local'},
      MAVEN_OPTS: `-XX:TieredStopAtLevel=1 -Dmaven.repo.local=${PROJECTS}/maven-repository`,
    })
    const settings = {
      '.gitconfig': '[user]\nname = Test\nemail = test@example.com\n',
      '.npmrc': `registry=${registry.url}\nfetch-retries=0\nupdate-notifier=false\nprefix=~/.local\n//${registry.host}/:_authToken=hush\n`,
      '.m2/settings.xml':
        '<settings><mirrors><mirror><id>a</id>\n<mirrorOf>*</mirrorOf></mirror></mirrors></settings>\n',
      '.aws/credentials': '[default]\n',
      '.cache/other-tool/entry': '',
    }
    const hook = '{id: todo, name: todo, language: pygrep, entry: NEVER_WRITTEN_\\d}'
    cpSync(join(PROJECTS, name), project.root, {recursive: true, verbatimSymlinks: true})
    project.write(settings, project.home).write({
      '.gitignore': 'node_modules\ntarget\nvendor\n.venv\n.env\n*.db\n__pycache__\n.pytest_cache\n',
      '.npmrc': 'ignore-scripts=true\n',
      '.env': 'PASSWORD=hush\n',
      '.env.test': 'MODE=other\n',
      '.pre-commit-config.yaml': `repos: [{repo: local, hooks: [${hook}]}]\n`,
      'certs/README': '',
    })
    const request = 'req -x509 -newkey ed25519 -nodes -subj /CN=test -keyout certs/test.key -out certs/test.pem'
    execFileSync('openssl', request.split(' '), {cwd: project.root, stdio: 'ignore'})
    project.commit('Begin').git('branch', 'other')
    project.write({'.env.test': 'MODE=test\n'}).commit('Go on')
    const remote = join(project.home, 'remote.git')
    project.git('init', '-q', '--bare', remote)
    project.git('remote', 'add', 'origin', remote)
    project.git('push', '-q', 'origin', 'main:published')
    return project
  }

  /** Saves the project and its home. What it returns puts them back, at the same paths. */
  function saved(project: Project) {
    const store = scratchFolder()
    execFileSync('cp', ['-a', project.root, project.home, store])
    return () => {
      for (const folder of [project.root, project.home]) rmSync(folder, {recursive: true})
      execFileSync('cp', ['-a', `${store}/.`, join(project.root, '..')])
    }
  }

  async function outside(command: string, {root, env}: Project) {
    const child = spawn('bash', ['-c', '--', command], {cwd: root, env, stdio: ['ignore', 'pipe', 'ignore']})
    const [stdout, [status]] = await Promise.all([text(child.stdout), once(child, 'close')])
    return {status, stdout}
  }

  it('covers at least 100 commands', () => {
    expect(SECTIONS.flatMap(({steps}) => steps).length).to.be.at.least(100)
  })

  for (const {name, steps} of SECTIONS) {
    it(`gives the same results in a ${name} project, or a refusal that names its cure`, async () => {
      const project = checkedOut(name)
      const restore = saved(project)
      const all = [...steps, {command: STATE}]
      const {run, finish} = await sessionOf(project)
      const inside = []
      for (const {command, isGranted} of all) inside.push(await run(command, {hosts: isGranted ? [registry.host] : []}))
      finish()

      restore()
      const wrong = []
      // Last, since outside they do change things.
      for (const step of [...all.filter(({refusal}) => !refusal), ...all.filter(({refusal}) => refusal)]) {
        const {command, refusal} = step
        const {status, stdout, stderr, warnings} = inside[all.indexOf(step)]
        const free = await outside(command, project)
        const isSame = status === free.status && withoutTimes(stdout) === withoutTimes(free.stdout)
        const isRight = refusal
          ? !isSame && free.status === 0 && refusal.test([stderr, ...warnings].join('\n'))
          : isSame
        const isExpectedToFail = /exit\(3\)|^diff /.test(command)
        if (!isRight || (free.status !== 0 && !isExpectedToFail))
          wrong.push({command, status, stdout, stderr, warnings, free})
      }
      rmSync(project.env.NOTE!, {force: true})
      expect(wrong, JSON.stringify(wrong, undefined, 2)).to.have.length(0)
    })
  }
})
