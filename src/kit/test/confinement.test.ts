import assert from 'node:assert/strict'
import {existsSync, readFileSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {Project} from '../../../test/support/cli.ts'
import {needsPrograms} from '../../../test/support/programs.ts'
import {git, startGit} from '../src/private/git/queries.ts'
import {createProcesses} from '../src/private/processes.ts'
import {stateFiles} from '../src/private/storage/confined-folder.ts'

describe('a confined folder', () => {
  it('makes private files and the folders above them', () => {
    const state = join(new Project().home, 'state')
    stateFiles({state}).replace(join(state, 'a/b'), 'text')
    assert.equal(readFileSync(join(state, 'a/b'), 'utf8'), 'text')
    assert.deepEqual(
      [statSync(join(state, 'a')).mode & 0o777, statSync(join(state, 'a/b')).mode & 0o777],
      [0o700, 0o600],
    )
  })

  it('refuses every path outside it', async () => {
    const project = new Project({'state/own': 'own', 'state-2/kept': 'kept'})
    const files = stateFiles({state: project.path('state')})
    const own = project.path('state/own')
    for (const path of [project.path('state-2/kept'), `${files.root}/../state-2/kept`, project.path('state-2')]) {
      const attempts = [
        ...(['replace', 'create', 'write', 'append'] as const).map((method) => () => files[method](path, 'changed')),
        ...(['remove', 'removeFolder', 'makeFolder'] as const).map((method) => () => files[method](path)),
        ...(['copyFile', 'copyTree', 'linkToFolder', 'rename'] as const).map(
          (method) => () => files[method](own, path),
        ),
        () => files.rename(path, own),
        () => files.open(path, 'a+'),
        () => files.makeUniqueFolder('../new-'),
        () => files.withLock(path, {name: 'it'}, () => {}),
      ]
      for (const attempt of attempts) await assert.rejects(async () => attempt(), {code: 'path_refused'})
    }
    assert.equal(readFileSync(project.path('state-2/kept'), 'utf8'), 'kept')
  })
})

describe('the git that any code may use', () => {
  needsPrograms('git')

  function repository() {
    const project = new Project({'a.txt': 'one\n', '.gitattributes': '*.txt filter=mark\n'})
    for (const args of ['init -q', 'add .', '-c user.name=T -c user.email=t@example.com commit -qm First'])
      project.git(...args.split(' '))
    const {env, root} = project
    const signal = new AbortController().signal
    return {project, signal, context: {env, workspace: {root}, processes: createProcesses({env, signal})} as never}
  }

  it('refuses what could write or run a program', async () => {
    const {context, signal} = repository()
    const commands = [
      ...[
        'commit --allow-empty -m a',
        '-c core.pager=true log',
        'config a.b c',
        'status',
        'constructor',
        'diff',
        'log',
      ],
      ...['diff --cached --raw --ext-diff', 'rev-list --output=made HEAD', 'rev-list --format=%G? HEAD'],
      ...['cat-file --textconv HEAD:a.txt', 'cat-file --filt HEAD:a.txt', 'blame HEAD -- a.txt'],
    ]
    for (const args of commands.map((command) => command.split(' '))) {
      await assert.rejects(git(context, args), /not known to only read/, args.join(' '))
      assert.throws(() => startGit(context, args, {env: {}, signal}), /not known to only read/)
    }
    await assert.rejects(git(context, ['version'], {env: {GIT_CONFIG_COUNT: '1'}}), /GIT_CONFIG_COUNT/)
  })

  it("compares working files without the repository's filters", async () => {
    const {project, context} = repository()
    project.git('config', 'filter.mark.clean', 'touch ran; cat')
    project.write({'a.txt': 'two\n'})
    const blamed = await git(context, ['blame', '--no-textconv', '--', 'a.txt'])
    assert.match(String(blamed), /two/)
    assert.match(String(await git(context, ['diff-index', '--raw', 'HEAD', '--'])), /a\.txt/)
    assert.ok(!existsSync(project.path('ran')))
  })
})
