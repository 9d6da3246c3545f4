import {chmodSync, existsSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Project} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {modelServer, sentText} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {inTerminal} from '../support/pty.ts'
import {diffOf, fenced, numbered, text, treeOf} from '../../plugins/patch/test/support.ts'

const YAML = text('import yaml', 'settings = yaml.load(stream)')
const TLS = text('import requests', 'requests.get(url, verify=False)')
const BOTH = YAML + numbered(10).replaceAll('line', '#') + TLS
const COMMIT = ['patch', 'fix', '--commit']
const BRANCH = 'terminal221b-fixes'

function repositoryOf(files: Record<string, string>) {
  const project = new Project(files).commit('Start')
  return project.write({'.gitconfig': '[user]\nname = Ada\nemail = ada@example.com\n'}, project.home)
}

const commit = (project: Project, ...flags: string[]) => project.json([...COMMIT, '--yes', ...flags])
const added = (project: Project, revision: string) => project.git('show', '--format=', revision).match(/^\+[^+].*/gm)

describe('patch fix --commit', () => {
  needsPrograms('git', 'bwrap')

  it('makes one commit for each weakness on a new branch, with a message for a reviewer', async () => {
    const project = repositoryOf({'a.py': BOTH, 'b.py': YAML})
    const {code, result} = await commit(project, '--check', 'test -f a.py')
    expect([code, result.branch, project.git('status', '-sb')]).to.eql([0, BRANCH, `## ${BRANCH}\n`])
    const log = project.git('log', '--reverse', '--format=%H %an', 'main..')
    expect(log).to.equal(text(...result.commits.map(({id}: Record<string, string>) => `${id} Ada`)))
    const [yaml, tls] = ['CWE-502', 'CWE-295'].map((cwe) =>
      result.commits.find(({message}: Record<string, string>) => message.includes(cwe)),
    )
    expect(added(project, yaml.id)).to.eql(Array(2).fill('+settings = yaml.safe_load(stream)'))
    expect([added(project, tls.id)!.length, result.commits.length]).to.eql([1, 2])
    expect(project.git('log', '-1', '--format=%B', yaml.id))
      .to.match(/^.{10,72}\n\nCWE-502: [^]*- a.py:2: py-yaml-load [^]*- b.py:2: [^]*- Passed: test -f a.py\n/)
      .and.not.include('(stream)')
    project.git('switch', '-q', '-')
    expect([project.git('status', '-sb'), project.read('a.py')]).to.eql(['## main\n', BOTH])
  })

  it("neither commits nor loses the user's own work", async () => {
    const names = ['clean', 'edited', 'staged', 'overlooked']
    const project = repositoryOf({...Object.fromEntries(names.map((name) => [`${name}.py`, YAML])), notes: 'old\n'})
    const mine = `${YAML}# mine\n`
    project.git('update-index', '--assume-unchanged', 'overlooked.py')
    project.write({'edited.py': mine, 'staged.py': mine, 'overlooked.py': mine, 'new.py': mine, notes: 'staged\n'})
    project.git('add', 'staged.py', 'notes')
    const work = () => [project.git('status', '-s'), project.git('diff'), project.git('diff', '--cached')]
    const before = (project.write({notes: 'edited\n'}), work())
    const {result} = await commit(project)
    expect([project.git('diff', '--name-only', 'main', BRANCH), work()]).to.eql(['clean.py\n', before])
    expect(result.left.map(({reason}: Record<string, string>) => reason.includes('leave out --commit'))).to.eql(
      Array(4).fill(true),
    )
    expect((await commit(project)).error.message).to.include('No fix could be committed')
  })

  it('works in a subfolder, from a detached HEAD, beside a branch of its name, and keeps modes and line endings', async () => {
    const project = new Project({'.gitattributes': '*.py text eol=crlf\n', 'top.py': YAML})
    chmodSync(project.write({'sub dir/é.py': YAML.replaceAll('\n', '\r\n')}).path('sub dir/é.py'), 0o755)
    project.commit().git('branch', `${BRANCH}/old`)
    project.git('switch', '-q', '--detach')
    const env = {GIT_AUTHOR_NAME: 'Ada', GIT_COMMITTER_NAME: 'Ada', EMAIL: 'ada@example.com'}
    const {result} = await project.json([...COMMIT, '--yes', '--workspace', 'sub dir'], {env})
    expect([result.branch, project.git('status', '-sb')]).to.eql([`${BRANCH}-2`, `## ${BRANCH}-2\n`])
    expect(project.git('show', 'HEAD:sub dir/é.py')).to.equal(YAML.replace('load', 'safe_load'))
    expect(project.git('diff', '--raw', 'main')).to.match(/^:100755 100755 .*\n$/)
  })

  it('runs no hook, filter or signing program, and says so', async () => {
    const project = repositoryOf({'a.py': YAML, 'kept.py': YAML, '.gitattributes': 'kept.py filter=own\n'})
    const marker = join(project.home, 'ran')
    for (const hook of ['pre-commit', 'post-commit', 'reference-transaction', 'post-index-change', 'program']) {
      chmodSync(
        project.write({[`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${marker}\n`}).path(`.git/hooks/${hook}`),
        0o755,
      )
    }
    for (const key of ['filter.own.clean', 'gpg.program'])
      project.git('config', key, project.path('.git/hooks/program'))
    project.git('config', 'commit.gpgSign', 'true')
    const {code, stderr} = await project.run([...COMMIT, '--yes'])
    expect([code, existsSync(marker), project.read('kept.py')]).to.eql([0, false, YAML])
    expect(stderr).to.match(/through a filter[^]*No git hook was run[^]*not signed/)
  })

  const UNFIT: Record<string, () => Project> = {
    'in a git repository': () => new Project({'a.py': YAML}),
    'no commit to branch from': () => {
      const project = new Project({'a.py': YAML})
      return (project.git('init', '-q'), project)
    },
    'who you are': () => {
      const project = new Project({'a.py': YAML}).commit()
      return (project.git('config', 'user.useConfigOnly', 'true'), project)
    },
    'A merge is under way': () => {
      const project = repositoryOf({'a.py': YAML})
      return project.write({'.git/MERGE_HEAD': project.git('rev-parse', 'HEAD')})
    },
  }
  for (const [words, make] of Object.entries(UNFIT)) {
    it(`refuses before any work: ${words}`, async () => {
      const project = make()
      const before = treeOf(project.root)
      expect((await commit(project)).error.message).to.include(words)
      expect(treeOf(project.root)).to.eql(before)
    })
  }

  it('leaves the repository alone in a dry run or without approval', async () => {
    const project = repositoryOf({'a.py': BOTH})
    const before = treeOf(project.root)
    const {commits} = (await project.json([...COMMIT, '--dry-run'])).result
    expect(commits.map(({id}: Record<string, string>) => id)).to.eql([undefined, undefined])
    expect((await project.json(COMMIT)).result)
      .to.include({status: 'unapproved'})
      .and.not.have.property('branch')
    expect(treeOf(project.root)).to.eql(before)
  })

  it('says where the commits are if the index is locked, and undo restores the files', async () => {
    const project = repositoryOf({'a.py': YAML}).write({'.git/index.lock': ''})
    expect((await commit(project)).error.message).to.include(`committed on ${BRANCH}, but you are not on that branch`)
    expect((await project.run(['patch', 'undo', '--yes'])).code).to.equal(0)
    expect([project.read('a.py'), added(project, BRANCH)!.length]).to.eql([YAML, 1])
  })

  it('commits only what was picked', async () => {
    const project = repositoryOf({'a.py': BOTH, 'b.py': TLS})
    const terminal = inTerminal(project, COMMIT)
    const script = {'Type APPLY': 'PICK', 'file 1 of': 'h', 'hunk 1 of': 'y', 'hunk 2 of': 'n', 'file 2 of': 'n'}
    for (const [question, answer] of Object.entries({...script, 'write 1 file': 'APPLY'})) {
      await terminal.waitFor(question)
      terminal.type(`${answer}\r`)
    }
    expect(await terminal.exited).to.equal(0)
    expect([added(project, 'main..'), project.git('status', '-s')]).to.eql([['+settings = yaml.safe_load(stream)'], ''])
    expect(project.git('log', 'main..')).to.include('CWE-502').and.not.include('CWE-295')
  })

  it("gives a model's fix its own commit, on top of the rules' in the same file", async () => {
    const token = fakeSecret('github-personal-token')
    const project = repositoryOf({'a.py': `${YAML}# ${token}\n`})
    const {env} = await modelServer((_, request) => {
      const [line] = /# \[REDACTED.*\n/.exec(sentText(request))!
      return fenced(diffOf('a.py', line, '# The token is in the vault.\n'))
    })
    const {result} = await project.json([...COMMIT, '--yes', '--model', 'claude-sonnet-4-5'], {env})
    const byModel = result.commits.find(({message}: Record<string, string>) => message.includes('Written by the model'))
    expect([result.commits.length, added(project, byModel.id)]).to.eql([2, ['+# The token is in the vault.']])
    expect([project.git('log').includes(token), project.git('status', '-s')]).to.eql([false, ''])
  })
})
