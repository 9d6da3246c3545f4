import {spawnSync} from 'node:child_process'
import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {
  cleanCheckout,
  expectMainJobToWork,
  expectNoRequestForOurNames,
  INSTALL_TIMEOUT_MS,
  npmEnvironment,
} from '../packaging/support.ts'
import {leak, token} from '../scanning/support.ts'
import {Project, scratchFolder} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {recipes} from './support.ts'

const SINK = 'module.exports = (text) => eval(text)\n'
const ROUTE = "require('express')().get('/', (req, res) => res.json(require('./run.js')(req.query.q)))\n"

describe('the hook under pre-commit', function () {
  this.timeout(INSTALL_TIMEOUT_MS)
  needsPrograms('pre-commit', 'git', 'npm')
  const npmLogs = scratchFolder()
  let project: Project

  function run(program: string, args: string[], env = {}) {
    const options = {cwd: project.root, env: {...project.env, ...env, PRE_COMMIT_HOME: join(project.home, 'hooks')}}
    const {status, stdout, stderr} = spawnSync(program, args, {...options, encoding: 'utf8'})
    return {status, output: stdout + stderr}
  }
  const commit = () =>
    run('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Change'])
  const stage = (files) => project.write(files).git('add', '-A')

  before("installs from the product's repository, once, by the docs' recipe", () => {
    const product = cleanCheckout().commit()
    const config = recipes('repos:')[0]
      .replace('https://HOST/OWNER/terminal221b', product.root)
      .replace('COMMIT', product.git('rev-parse', 'HEAD').trim())
    const more = '        exclude: ^vendor/\n      - id: terminal221b-secrets\n        stages: [manual]\n'
    // pre-commit would download a Node in place of one under the home folder.
    const ownNode = 'default_language_version: {node: system}\n'
    project = new Project({
      '.pre-commit-config.yaml': ownNode + config + more,
      'routes.js': ROUTE,
      'old.env': leak(1),
    }).commit()
    const env = {...npmEnvironment, npm_config_logs_dir: npmLogs}
    const {status, output} = run('pre-commit', ['install', '--install-hooks'], env)
    expect(status, output).to.equal(0)
  })

  afterEach(() => project?.git('reset', '-q', '--hard'))

  it('is installed by npm from a git URL, and so runs the main job too', async () => {
    const log = readdirSync(npmLogs)
      .map((name) => readFileSync(join(npmLogs, name), 'utf8'))
      .join('\n')
    expect(log).to.match(/argv "install".* "--install-links" "--global" "git\+file:/)
    expectNoRequestForOurNames(log)
    const hooks = join(project.home, 'hooks')
    const clone = readdirSync(hooks).find((name) => name.startsWith('repo'))!
    await expectMainJobToWork(join(hooks, clone, 'node_env-system/bin/t221b'))
  })

  it('stops a commit for what is staged, whatever the working tree holds', () => {
    stage({'a b.env': leak()})
    project.write({'a b.env': 'cleaned, but not staged\n'})
    const {status, output} = commit()
    expect(status).to.equal(1)
    expect(output).to.include('a b.env').and.not.include('old.env').and.not.include(token())
  })

  it('follows data into a single staged file from one that is not', () => {
    stage({'run.js': SINK})
    expect(commit().output).to.include('routes.js:1 → run.js:1')
  })

  it('lets a clean commit through, and heeds exclude', () => {
    stage({'notes.txt': 'fine\n', 'vendor/theirs.env': leak(2)})
    const {status, output} = commit()
    expect(status, output).to.equal(0)
  })

  it('scans every file with --all-files', () => {
    const {status, output} = run('pre-commit', ['run', '--all-files', '--hook-stage=manual', 'terminal221b-secrets'])
    expect(status).to.equal(1)
    expect(output).to.include('old.env')
  })
})
