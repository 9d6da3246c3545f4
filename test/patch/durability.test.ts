import {spawnSync} from 'node:child_process'
import {existsSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {expect} from 'chai'
import {appears, until} from '../gate/support.ts'
import {BIN, Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {apply, diffOf, text, treeOf} from '../../plugins/patch/test/support.ts'

const NODE_OPTIONS = `--require "${join(import.meta.dirname, 'kill-at.cjs')}"`
const APPLY = ['patch', 'apply', '-', '--yes']
const FILES = {first: 'a\n', gone: 'a\n', last: 'a\n'}
const DIFF =
  diffOf('first', 'a\n', 'b\n') +
  diffOf('made/new', undefined, 'b\n') +
  diffOf('gone', 'a\n', undefined) +
  diffOf('last', 'a\n', 'b\n')
const OLD = treeOf(new Project(FILES).root)
const NEW = treeOf(new Project({first: 'b\n', 'made/new': 'b\n', last: 'b\n'}).root)

const stateOf = ({root}: Project) =>
  isDeepStrictEqual(treeOf(root), OLD) ? 'old' : isDeepStrictEqual(treeOf(root), NEW) ? 'new' : 'mixed'

/** A run that has written all but its last file, and holds there until `resume`. */
async function halfWritten(project: Project) {
  const flag = join(project.home, 'paused')
  const run = project.start(APPLY, {env: {NODE_OPTIONS, PAUSE_BEFORE: project.path('last'), PAUSE_FLAG: flag}})
  run.child.stdin!.end(DIFF)
  await appears(flag)
  return {...run, resume: () => rmSync(flag)}
}

async function killedHalfWay() {
  const project = new Project(FILES)
  const {child, finished} = await halfWritten(project)
  child.kill('SIGKILL')
  await finished
  return project
}

describe('a write that is killed', function () {
  this.timeout(240_000)

  it('leaves all files old or all new once the next command has run, whichever step it died at', async () => {
    const seen = new Set<string>()
    for (let step = 1; ; step++) {
      const project = new Project(FILES)
      const {code} = await project.run(APPLY, {input: DIFF, env: {NODE_OPTIONS, KILL_AT: String(step)}})
      if (code !== null) break
      const atDeath = stateOf(project)
      const {changes} = (await project.json(['patch', 'log'])).result
      expect(stateOf(project), `step ${step}`).to.equal(changes.length === 1 ? 'new' : 'old')
      seen.add(`${atDeath} to ${stateOf(project)}`)
    }
    expect([...seen]).to.have.members(['old to old', 'mixed to old', 'new to new'])
  })

  it('is settled by any command, even after the recovery was itself killed', async () => {
    const project = await killedHalfWay()
    for (let step = 4; ; step += 2) {
      const {code} = await project.run(['context'], {env: {NODE_OPTIONS, KILL_AT: String(step)}})
      if (code !== null) break
    }
    expect(stateOf(project)).to.equal('old')
    expect((await apply(project, DIFF)).code).to.equal(0)
  })

  it('spares a file that was edited before the next command', async () => {
    const project = (await killedHalfWay()).write({first: 'mine\n'})
    expect((await project.run(['patch', 'log'])).stderr)
      .to.include('rolled back')
      .and.include('first has been edited')
    expect(treeOf(project.root)).to.eql({...OLD, first: OLD.first.replace('a\n', 'mine\n')})
  })
})

describe('two writes at once', () => {
  it('makes the second wait for a first that is half done', async () => {
    const project = new Project(FILES)
    const first = await halfWritten(project)
    const second = apply(project, diffOf('last', 'a\n', 'c\n'))
    const started = Date.now()
    await until(() => Date.now() - started > 1500)
    expect([project.read('first'), project.read('last')]).to.eql(['b\n', 'a\n'])
    first.resume()
    expect([(await first.finished).code, (await second).code, stateOf(project)]).to.eql([0, 1, 'new'])
  })

  it('lets exactly one of several rivals write', async () => {
    const paths = Array.from({length: 40}, (_, index) => `f${index}`)
    const project = new Project(Object.fromEntries(paths.map((path) => [path, 'a\n'])))
    const rivals = ['x\n', 'y\n', 'z\n']
    const runs = await Promise.all(
      rivals.map((own) => apply(project, paths.map((path) => diffOf(path, 'a\n', own)).join(''))),
    )
    expect(runs.map(({code}) => code).sort()).to.eql([0, 1, 1])
    expect([...new Set(paths.map((path) => project.read(path)))]).to.eql([
      rivals[runs.findIndex(({code}) => code === 0)],
    ])
  })
})

describe('a full disk', () => {
  needsPrograms('bwrap')
  const big = text(...Array.from({length: 5000}, (_, index) => `line ${index} of a file that does not fit`))

  /** Applies the diff with a small file system mounted at `folder`, and reports what the workspace then holds. */
  function onSmallDisk(project: Project, folder: string, diff: string) {
    const script = 'echo a >first; "$@" >/dev/null; echo "exit $?"; ls -A; cat first'
    const mount = ['--dev-bind', '/', '/', '--size', '131072', '--tmpfs', folder, '--chdir', project.root]
    const argv = [...mount, 'sh', '-c', script, 'sh', process.execPath, BIN, ...APPLY]
    return spawnSync('bwrap', argv, {env: project.env, input: diffOf('first', 'a\n', 'b\n') + diff, encoding: 'utf8'})
  }

  for (const [where, folderOf] of Object.entries<(project: Project) => string>({
    workspace: ({root}) => root,
    'undo store': ({state}) => join(state, 'undo'),
    journal: ({state}) => join(state, 'journals'),
  })) {
    it(`under the ${where} changes nothing and leaves nothing behind`, () => {
      const project = new Project()
      const {stdout, stderr} = onSmallDisk(project, folderOf(project), diffOf('made/big', undefined, big))
      expect(stdout, stderr).to.equal(text('exit 1', 'first', 'a'))
      expect(stderr).to.match(/space|full/)
      expect(existsSync(join(project.state, 'pending-write.json'))).to.equal(false)
    })
  }
})
