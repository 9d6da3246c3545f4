import {execFileSync} from 'node:child_process'
import {symlinkSync} from 'node:fs'
import {expect} from 'chai'
import {Project} from '../../../test/support/cli.ts'
import {LocalWorkspace} from '../src/private/workspace/local-workspace.ts'

const workspaceAt = (folder: string) => new LocalWorkspace(folder, new AbortController().signal)
const empty = (paths: string) => Object.fromEntries(paths.split(' ').map((path) => [path, '']))
const refusal = (promise: Promise<unknown>) => promise.catch((error) => error.code)

describe('the workspace', () => {
  const tree = () =>
    new Project({
      '.gitignore': '*.log\n!keep.log\nbuild/\n/top.txt\nUPPER\n',
      'sub/.gitignore': '!build/\nlocal*\n',
      ...empty(
        'a.log keep.log top.txt upper build/x sub/top.txt sub/build/y sub/build/z.log sub/local.js sub/b.log .hidden/h ...',
      ),
    })

  it('ignores what git ignores, from the top of a repository or from a folder in it', async () => {
    const project = tree()
    project.git('init', '-q')
    project.write({'.git/info/exclude': 'mine\n', 'sub/mine': ''})
    for (const folder of ['.', 'sub']) {
      const byGit = project.git('-C', folder, 'ls-files', '--others', '--exclude-standard').trim().split('\n')
      expect((await workspaceAt(project.path(folder)).walk()).files).to.have.members(byGit)
    }
  })

  it("obeys its repository's exclude file in a linked worktree", async () => {
    const project = new Project({'a.txt': ''}).commit()
    project.git('worktree', 'add', '-q', 'linked')
    project.write({'.git/info/exclude': 'mine\n', 'linked/mine': ''})
    expect((await workspaceAt(project.path('linked')).walk()).files).to.eql(['a.txt'])
  })

  it('lets a named path override .gitignore, but not .terminal221bignore', async () => {
    const workspace = workspaceAt(tree().write({'.terminal221bignore': 'top.txt\n'}).root)
    expect((await workspace.walk({paths: ['build', 'a.log', 'sub/top.txt']})).files).to.deep.equal(['a.log', 'build/x'])
    expect([...(await workspace.ignoredAmong(['gone/top.txt', 'a.log']))]).to.deep.equal(['gone/top.txt'])
  })

  it('reads an ignore file saved as UTF-16 with CRLF', async () => {
    const project = new Project({'.gitignore': Buffer.from('\ufeffa\r\nb\r\n', 'utf16le'), ...empty('a b c')})
    expect((await workspaceAt(project.root).walk()).files).to.deep.equal(['.gitignore', 'c'])
  })

  it('follows no link and opens no pipe, even as an ignore file', async () => {
    const outside = new Project({rules: '*\n'})
    const project = new Project(empty('a sub/b'))
    symlinkSync(outside.root, project.path('out'))
    symlinkSync(outside.path('rules'), project.path('.gitignore'))
    execFileSync('mkfifo', [project.path('sub/.gitignore')])
    const workspace = workspaceAt(project.root)
    expect(await workspace.walk()).to.deep.equal({
      files: ['a', 'sub/b'],
      skipped: [
        {path: '.gitignore', reason: 'link'},
        {path: 'out', reason: 'link'},
        {path: 'sub/.gitignore', reason: 'not a regular file'},
      ],
    })
    for (const path of ['out/rules', '../x', outside.path('rules'), 'sub/.gitignore']) {
      expect(await refusal(workspace.read(path)), path).to.equal('path_refused')
    }
  })

  it('takes an absolute path that reaches the root through a link', async () => {
    const project = new Project(empty('real/a'))
    symlinkSync('real', project.path('alias'))
    expect(await workspaceAt(project.path('alias')).locate(project.path('alias/a'))).to.equal('a')
  })
})
