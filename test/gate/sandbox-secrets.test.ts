import {generateKeyPairSync, randomBytes} from 'node:crypto'
import {rmSync, symlinkSync} from 'node:fs'
import {expect} from 'chai'
import {withWorktree} from '../../src/kit/src/private/git/worktree.ts'
import {isToolSettings, withoutCredentials} from '../../src/kit/src/private/sandbox/secrets/settings-files.ts'
import {Project} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {findProgram, needsPrograms} from '../support/programs.ts'
import {sandboxed, sessionOf, startRun, thatWork} from './support.ts'

const AUTHOR = {'.gitconfig': '[user]\nname = Test\nemail = test@example.com\n'}

function repository(files: Record<string, string>) {
  const project = new Project(files).commit()
  return project.write(AUTHOR, project.home)
}

/** `other` has another key, and `harmless` the same. */
function branches() {
  const project = repository({'test/my key.pem': 'one\n', a: 'a\n'})
  project.git('checkout', '-qb', 'other')
  project.write({'test/my key.pem': 'two\n'}).commit().git('checkout', '-qb', 'harmless', 'main')
  project.write({a: 'b\n'}).commit().git('checkout', '-q', 'main')
  return project
}

/** What is between « and » goes, and what follows a | there takes its place. */
const SETTINGS = {
  '.npmrc': `ignore-scripts=true\r\n«//r.example/:_authToken=hush\r\n»«; _auth = hush\n»always-auth=true\n«key="hush"\n»keyfile=/k
//s.example/:_authToken=\${NPM_TOKEN}\n«//t.example/:_password=hush\n»registry=https://«me:hush@»r.example/\n`,
  '.yarnrc': 'registry "https://r.example"\n«"//r.example/:_authToken" "hush"\n»',
  '.yarnrc.yml': `enableScripts: false\nnpmScopes:\n  my-token:\n    npmAuthToken: «hush|""»\n  b: {npmAuthIdent: «'me:hush'|""», npmAlwaysAuth: true}
npmAuthToken: «>-\n  hush|""»\nnodeLinker: pnp\n`,
  '.pypirc': '[pypi]\nusername = __token__\npassword =« hush\n  hush»\nrepository = https://r.example\n',
  'pip.conf': '[global]\nextra-index-url =\n  https://«hush@»r.example/simple\n  https://s.example\n',
  '.cargo/config.toml': `[registries]\na = {index = "ssh://git@r.example/i", token = «"hush"|""»}\n[registry]\ntoken = «'''\nhush'''|""»\n`,
  '.m2/settings.xml': `<settings><server><username>me</username><password>«<![CDATA[hu<sh]]>»</password><privateKey>/k</privateKey>
<passphrase>\${env.P}</passphrase><name>Private-Token</name> <value>«hush»</value></server><url>https://r.example</url></settings>`,
  'gradle.properties':
    'org.gradle.jvmargs=-Xmx2g\nrepoPassword=«hush\\\n  hush»\nsigning.keyId=1\nsigningKey = «hush»\n',
  'NuGet.Config': '<add key="Username" value="me" /><add key="ClearTextPassword" value="«hush»" />',
  '.bundle/config': '---\nBUNDLE_PATH: "vendor"\nBUNDLE_GEMS__EXAMPLE__COM: "«me:hush»"\nBUNDLE_BUILD__PG: "--x"\n',
}

describe('a settings file', () => {
  for (const [name, marked] of Object.entries(SETTINGS)) {
    it(`loses only its credentials: ${name}`, () => {
      const [whole, left] = ['$1', '$2'].map((part) => marked.replace(/«([^»|]*)\|?([^»]*)»/g, part))
      expect(isToolSettings(name)).to.equal(true)
      expect(withoutCredentials(whole, name, () => [])).to.equal(left)
      expect(withoutCredentials(left, name, () => [])).to.equal(left)
    })
  }
})

describe('secret files in the sandbox', () => {
  needsPrograms('bwrap', 'git')

  it('leaves a tracked one whole and writable', async () => {
    const token = fakeSecret('github-personal-token')
    const project = branches().write({'.env.test': `MODE=test\nOPAQUE=${token}\n`})
    project.git('add', '.env.test')
    const {status, stdout, warnings} = await sandboxed(project, 'git checkout -q other && cat .env.test test/*')
    expect([status, stdout, warnings]).to.eql([0, `MODE=test\nOPAQUE=${token}\ntwo\n`, []])
    expect(project.git('status', '--short')).to.equal('A  .env.test\n')
  })

  it('has what is printed of a tracked one redacted, in whatever shape', async () => {
    const {privateKey} = generateKeyPairSync('ed25519')
    const key = privateKey.export({type: 'pkcs8', format: 'pem'}).toString()
    const [mine, others] = [1, 2].map(() => `7${randomBytes(18).toString('hex')}`)
    const project = repository({'test/a.key': key, '.env.test': `OPAQUE=${others}\n`})
    project.git('branch', 'other')
    project.write({'.env.test': `OPAQUE=${mine}\n`}).commit()
    const {context, finish} = await startRun(project)
    const {commands, outbound} = context
    const script =
      'sed -n 2p test/*; cut -d= -f2 .e*; base64 -w0 .e*; git checkout -q other; cat .env.test; git checkout -q -'
    const {output} = await commands.run({command: script, approval: 'own'})
    await finish(0)
    for (const secret of [key.split('\n')[1], mine, others, btoa(`OPAQUE=${mine}\n`).slice(12, 48)]) {
      expect(output).to.include(secret)
      expect(outbound.redact(output).text).to.not.include(secret)
    }
  })

  it('gives a copy for tests the committed version of a tracked one', async () => {
    const project = repository({'test/a.key': 'committed\n'}).write({'test/a.key': 'hush', '.env': 'hush'})
    const {context, finish} = await startRun(project)
    const {stdout} = await withWorktree(context, {runsTests: true}, ({place}) =>
      context.commands.run({command: 'cat test/a.key .env; git status -s', approval: 'own', ...place}),
    )
    await finish(0)
    expect(stdout).to.equal('committed\n')
  })

  it('is not made to uncover an untracked one by a commit of its name, or by a tracked link', async () => {
    const project = repository({'.gitignore': '.env\nreal\n', real: 'hush', '.env': 'hush', 'sub/.env': 'hush'})
    symlinkSync('real', project.path('link.pem'))
    project.commit()
    const forge =
      'git update-index --add --cacheinfo 100644,$(echo x | git hash-object -w --stdin),.env && git -c filter.terminal221b.required=false commit -qm x'
    expect((await sandboxed(project, `${forge} && git init -q sub && cd sub && ${forge}`)).status).to.equal(0)
    expect(await thatWork(project, ['grep hush .env', 'grep hush sub/.env', 'grep hush link.pem'])).to.eql([])
    project.commit()
    expect(await thatWork(project, ['grep hush .env'])).to.have.length(1)
  })

  for (const profile of ['standard', 'strict']) {
    it(`shows settings without their credentials, at home too (${profile})`, async () => {
      const token = fakeSecret('github-personal-token')
      const files = {'.npmrc': `ignore-scripts=true\n_auth=hush\nodd=${token}\n`, '.pypirc': '[pypi]\n'}
      const project = new Project(files)
      project.write(files, project.home)
      const {stdout, warnings} = await sandboxed(project, 'cat .npmrc .pypirc ~/.npmrc ~/.pypirc && : >> .pypirc', {
        profile,
      })
      expect(stdout).to.equal('ignore-scripts=true\nodd=\n[pypi]\n'.repeat(2))
      expect(warnings.join()).to.match(/credentials: ~\/\.npmrc, \.npmrc\. .*sandbox\.readable/)
    })
  }

  it('tells once, and again when a command names the file or fails over it', async () => {
    const {run, finish} = await sessionOf(new Project({'.env': 'A=1', 'a.pem': 'x'}))
    const told = async (command: string) => (await run(command)).warnings.join().match(/\.env|a\.pem/g) ?? []
    expect(await told('true')).to.eql(['.env', 'a.pem'])
    expect(await told('echo process.env .env.example; false')).to.eql([])
    expect(await told('cat ./.env')).to.eql(['.env'])
    expect(await told('echo PEM lib; false')).to.eql(['a.pem'])
    await finish()
  })

  it('goes on showing a key that a command made, until someone else changes it', async () => {
    const project = new Project()
    const {run, finish} = await sessionOf(project)
    await run('echo one > made.key')
    expect((await run('echo two >> made.key')).status).to.equal(0)
    expect(await run('cat made.key')).to.deep.include({stdout: 'one\ntwo\n', warnings: []})
    project.write({'made.key': 'hush'})
    const {stdout, warnings} = await run('cat made.*').finally(finish)
    expect([stdout, warnings.join()]).to.match(/^,.*made\.key/)
  })

  it('refuses to store a stand-in, however git is started', async () => {
    const project = repository({'changed.pem': 'one\n', '.gitattributes': '*.pem filter=other\n'})
    project.write({'.env': 'hush', '.npmrc': 'a=b\n_auth=hush\n', 'changed.pem': 'second\n'})
    const stores = ['add -A', 'add .npmrc', 'commit -am x', 'stash -u'].flatMap((each) =>
      ['git', findProgram('git')].map((git) => `${git} ${each}`),
    )
    const allowed = ['git status -s | grep "M changed.pem"', 'git diff', 'touch b && git add b && git commit -m b']
    expect(await thatWork(project, [...stores, ...allowed], {profile: 'strict'})).to.eql(allowed)
    expect(project.git('status', '--short')).to.equal(' M changed.pem\n?? .env\n?? .npmrc\n')
    expect((await sandboxed(project, 'git add .env')).stderr).to.match(/\.gitignore.*sandbox\.readable/)
  })

  it('refuses beforehand what would replace a hidden file, and does the rest', async () => {
    const project = branches()
    const verbs = ['checkout', 'switch', 'merge', 'rebase', 'reset --hard', 'cherry-pick', 'pull .']
    const allowed = ['git reset --hard', 'git checkout harmless', 'echo c > a && git stash && git stash pop']
    allowed.push('git commit -am c', 'git checkout -', 'git merge harmless')
    const refused = [...verbs.map((verb) => `git ${verb} other`), 'git checkout other -- .']
    expect(await thatWork(project, [...refused, ...allowed], {profile: 'strict'})).to.eql(allowed)
    expect(project.git('status', '-sb') + project.git('diff', '--name-only', 'HEAD~2')).to.equal('## main\na\n')

    const {status, warnings} = await sandboxed(project, `${findProgram('git')} checkout other`, {profile: 'strict'})
    expect([status, warnings.join()]).to.match(/^1,.*could not replace test\/my key\.pem/)
    expect(await thatWork(project, ['git commit -am stale'], {profile: 'strict'})).to.eql([])
  })

  it('does not let git take what sandbox.hidden covers for emptied or deleted', async () => {
    const project = repository({'private/a': 'hush\n', notes: 'hush\n', b: ''})
    project.userConfig({sandbox: {hidden: ['private', 'notes'].map((name) => project.path(name))}})
    rmSync(project.path('b'))
    expect((await sandboxed(project, 'git add -A && git commit -qm x')).status).to.equal(0)
    expect(project.git('show', '--name-status', '--format=')).to.equal('D\tb\n')
  })
})
