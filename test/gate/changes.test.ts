import {execFileSync} from 'node:child_process'
import {existsSync, readdirSync, rmSync, writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {setTimeout} from 'node:timers/promises'
import {expect} from 'chai'
import runs from '../../src/kit/src/private/run.ts'
import {Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {commandEvents, gateOf, sandboxed} from './support.ts'

const listed = ({changed}) => changed.map(({status, path}) => `${status} ${path}`)
const own = (command: string) => ({command, approval: 'own'}) as const
/** Node cannot make a name that is not UTF-8 from a string. */
const shell = (project: Project, script: string) =>
  // t221b:allow[js-shell-command] The scripts are this file's own.
  execFileSync('bash', ['-ec', script], {cwd: project.root, env: project.env, encoding: 'latin1'})

describe('what a command changed', () => {
  needsPrograms('bwrap', 'git')

  it('leaves out what git ignores by any of its rules, but not a tracked file or a new env file', async () => {
    const project = new Project({'.gitignore': 'dist/\n*.log\n.env\n', 'kept.log': '1', 'node_modules/a/own.js': '1'})
    project.commit().git('add', '-f', 'kept.log')
    project.write({'.git/info/exclude': 'local\n', 'dist/old.js': '1', '.cache/.gitignore': '*\n', '.cache/a': '1'})
    project.write({'.config/git/ignore': '*.swp\n'}, project.home)
    const writes =
      'dist/new.js dist/a.pem a.log local a.swp kept.log node_modules/a/own.js node_modules/a/b.js .env new'
    const result = await sandboxed(project, `rm -r dist/old.js .cache; for f in ${writes}; do echo 22 >$f; done`)
    expect(listed(result)).to.eql(['added .env', 'modified kept.log', 'added new', 'modified node_modules/a/own.js'])
  })

  it('is not confused by a command that edits the rules, commits or sets flags', async () => {
    const project = new Project({'.gitignore': 'old\n', old: '1', a: '1', b: '1', c: '1'}).commit()
    project.git('update-index', '--skip-worktree', 'b')
    project.git('update-index', '--assume-unchanged', 'c')
    const commit = 'git rm -q --cached a; git -c user.name=T -c user.email=t@example.com commit -qam Change'
    const result = await sandboxed(project, `echo a >.gitignore; echo 2 | tee a b c; ${commit}`)
    expect(listed(result)).to.eql(['modified .gitignore', 'modified a', 'modified b', 'modified c'])
  })

  it("follows a nested repository's own rules, and runs none of its programs", async () => {
    const project = new Project({'.gitignore': '*.txt\n', 'inner/.gitignore': 'out\n', 'inner/a.txt': '1'})
    project.git('init', '-q')
    shell(project, `git init -q inner; cd inner; git add .; git config core.fsmonitor 'touch ${project.home}/ran'`)
    expect(listed(await sandboxed(project, 'cd inner; echo 2 | tee a.txt b.txt out'))).to.eql([
      'modified inner/a.txt',
      'added inner/b.txt',
    ])
    expect(existsSync(join(project.home, 'ran'))).to.equal(false)
  })

  describe('under a name that is not UTF-8', () => {
    it('hides secrets, guards hooks and records changes', async () => {
      const project = new Project()
      shell(project, `mkdir $'caf\\xe9'; cd caf*; echo hidden | tee .env >$'\\xff.pem'; echo 1 >$'\\xfe'; git init -q`)
      shell(project, 'cd caf*; git config core.hooksPath own-hooks')
      const writes = '.git/hooks/pre-commit .git/config own-hooks/pre-commit'
      const attempts = `for f in ${writes}; do (mkdir -p \${f%/*}; echo x >>$f) 2>/dev/null && echo $f; done`
      const arming = `git init -q $'new\\xe9'; echo : >$'new\\xe9/.git/hooks/post-commit'`
      const result = await sandboxed(project, `cd caf*; cat .env *.pem; ${attempts}; echo 2 >$'\\xfe'; ${arming}`)
      expect(result.stdout).to.equal('')
      expect(listed(result)).to.eql(['modified caf\\xe9/\\xfe'])
      expect(result.warnings.join()).to.include('wrote caf\\xe9/new\\xe9/.git/hooks, which git would obey')
      expect(commandEvents(project).at(-1).observed).to.eql(result.changed)
      expect(shell(project, 'cd caf*; ls -d own-hooks new*/.git/hook* 2>/dev/null || :')).to.equal(
        'new\xe9/.git/hooks.untrusted\n',
      )
    })

    it('refuses a workspace whose own path has one, and says what to do', async () => {
      const project = new Project()
      shell(project, `mkdir $'\\xe9'; ln -s $'\\xe9' link`)
      const {code, stderr} = await project.run(['policy', 'exec', '--workspace', 'link', '--', 'true'])
      expect(code).to.not.equal(0)
      expect(stderr).to.match(/\\xe9, is not\s+UTF-8[^]*Rename that folder/)
    })
  })

  describe('in a large folder', () => {
    const files = Object.fromEntries(Array.from({length: 2200}, (_, at) => [`src/${at % 20}/${at}.ts`, `// ${at}\n`]))
    let project: Project
    const cached = () => {
      const folder = join(project.home, '.cache/terminal221b/workspaces')
      return readdirSync(folder, {recursive: true, encoding: 'utf8'}).map((name) => join(folder, name))
    }
    const indexFile = () => cached().find((path) => path.includes('/index-'))!

    before(async () => {
      project = new Project({...files, '.gitignore': '.env\nlocal.yml\n', 'local.yml': 'a: b\n', empty: '', é: '1'})
      shell(project, `echo 1 >$'src/\\xe9'; ln -s empty link`)
      // Only files that have stood for two seconds go into the index.
      await setTimeout(2200)
      await sandboxed(project, 'true')
    })

    it('finds every kind of change from the cache of an earlier run', async () => {
      expect(indexFile()).to.be.a('string')
      const keepingTime = 'cp -p src/0/0.ts /tmp/t; echo "// 9" >src/0/0.ts; touch -r /tmp/t src/0/0.ts'
      const command = `${keepingTime}; rm src/1/1.ts; chmod +x src/2/2.ts; ln -sfn é link; echo 2 | tee é src/3/new src/$'\\xe9'`
      expect(listed(await sandboxed(project, command))).to.eql([
        'modified link',
        'modified src/0/0.ts',
        'deleted src/1/1.ts',
        'modified src/2/2.ts',
        'added src/3/new',
        'modified src/\\xe9',
        'modified é',
      ])
      expect((await sandboxed(project, 'true')).changed).to.eql([])
    })

    it("does not take the user's edit between two commands for a command's, and hides a new env file", async () => {
      const gate = await gateOf(project)
      await gate.run(own('true'))
      project.write({'src/4/4.ts': 'edited', 'src/5/.env': 'hidden'})
      expect(await gate.run(own('cat src/5/.env'))).to.deep.include({stdout: '', changed: []})
    })

    it('goes on when its cache is removed or damaged', async () => {
      const gate = await gateOf(project)
      await gate.run(own('true'))
      rmSync(indexFile())
      expect(listed(await gate.run(own('echo >>src/6/6.ts')))).to.eql(['modified src/6/6.ts'])
      writeFileSync(indexFile(), 'damaged')
      expect(listed(await gate.run(own('echo >>src/7/7.ts')))).to.eql(['modified src/7/7.ts'])
      for (const path of cached()) if (path.endsWith('.json')) writeFileSync(path, '{')
      expect(listed(await sandboxed(project, 'echo >>src/8/8.ts'))).to.eql(['modified src/8/8.ts'])
    })

    it('learns a secret that a command writes in an ignored file, and knows it in the next run', async () => {
      const request = {command: 'test', workspace: project.root, json: true, productVersion: '0.0.0', env: project.env}
      const start = async () => (await runs.start({...request, signal: new AbortController().signal})).context
      const {commands, outbound} = await start()
      const value = ['k7Qm', '2xVr9', 'Lp4Zt', '8Wn3'].join('')
      for (const command of ['true', 'true']) await commands.run(own(command))
      await commands.run({...own('echo "password: $VALUE" >>local.yml'), env: {VALUE: value}})
      expect(outbound.redact(value).text).to.include('REDACTED')
      const next = (await start()).outbound
      await next.learnSecrets()
      expect(next.redact(value).text).to.include('REDACTED')
    })
  })
})
