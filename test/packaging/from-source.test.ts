import {once} from 'node:events'
import {cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync} from 'node:fs'
import {basename, join} from 'node:path'
import {expect} from 'chai'
import {Project, ROOT} from '../support/cli.ts'
import {modelServer} from '../support/model-server.ts'
import {inTerminal} from '../support/pty.ts'

/** A checkout as it is after `npm ci --ignore-scripts`. It borrows the libraries, and has workspaces of its own. */
function unbuiltCheckout() {
  // Always the same folder, because compiled sources are cached by path.
  const root = join(ROOT, '.cache/unbuilt-checkout')
  rmSync(root, {recursive: true, force: true})
  const isSource = (path) => !['node_modules', 'dist', 'grammars', 'test'].includes(basename(path))
  for (const name of ['bin', 'plugins', 'schemas', 'scripts', 'src', 'package.json', 'tsconfig.json'])
    cpSync(join(ROOT, name), join(root, name), {recursive: true, filter: isSource})
  mkdirSync(join(root, 'node_modules/@terminal221b'), {recursive: true})
  const borrow = (path) => existsSync(join(ROOT, path)) && symlinkSync(join(ROOT, path), join(root, path))
  for (const name of readdirSync(join(ROOT, 'node_modules')))
    if (name !== '@terminal221b') borrow(`node_modules/${name}`)
  for (const folder of ['src', 'plugins'].flatMap((group) =>
    readdirSync(join(root, group)).map((name) => join(group, name)),
  )) {
    const {name} = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'))
    symlinkSync(join(root, folder), join(root, 'node_modules', name))
    borrow(`${folder}/node_modules`)
  }
  return root
}

describe('bin/dev.js', function () {
  // Each source file is compiled the first time that it is loaded.
  this.timeout(300_000)
  let checkout
  const projectWith = (files = {}) => new Project(files, join(checkout, 'bin/dev.js'))

  function edit(file, from, to) {
    const text = readFileSync(join(checkout, file), 'utf8')
    expect(text).to.include(from)
    writeFileSync(join(checkout, file), text.replace(from, to))
  }

  before(() => void (checkout = unbuiltCheckout()))
  after(() => checkout && rmSync(checkout, {recursive: true}))

  it("fixes a project with no build, whatever the project's own tsconfig.json says", async () => {
    const project = projectWith({'tsconfig.json': '{"extends": "./absent.json"}'})
    cpSync(join(ROOT, 'fixtures/demo'), project.root, {recursive: true})
    const {code, result} = await project.json(['patch', 'fix', '--yes'])
    expect([code, result.applied]).to.deep.equal([0, true])
    expect(project.read('src/tracking.js')).to.include('execFileSync(')
    expect(existsSync(join(checkout, 'src/host/dist'))).to.equal(false)
  })

  it("follows data in a worker, runs a user's rule in a child process, and reads gitleaks' allowlists", async () => {
    const project = projectWith({
      ...Object.fromEntries(Array.from({length: 300}, (_, index) => [`lib/${index}.js`, `export default ${index}\n`])),
      'app.js': "import {run} from './run.js'\napp.get('/', (req, res) => run(req.query.name))\n",
      'run.js': "import {execSync} from 'node:child_process'\nexport const run = (line) => execSync(line)\n",
      'doors.txt': 'badge_40719263\n',
      'old/doors.txt': 'badge_40719264\n',
      '.gitleaks.toml': "[extend]\nuseDefault = true\n[allowlist]\npaths = ['^old/']\n",
    }).projectConfig({
      security: {
        rules: [{id: 'badge', message: 'Door badge', kind: 'secret', keyword: 'badge_', regex: 'badge_\\d{8}'}],
      },
    })
    const {result} = await project.json(['security', 'scan'])
    expect(result.findings.map(({path}) => path).sort()).to.deep.equal(['doors.txt', 'run.js'])
    expect(result.findings.find(({path}) => path === 'run.js').trace[0].path).to.equal('app.js')
  })

  it('creates a plugin and tries it in a process with an empty environment', async () => {
    const project = projectWith()
    await project.json(['plugins', 'create', 'mine', '--kind', 'scanner'])
    expect(project.read('mine/contracts/terminal221b.d.ts')).to.include("declare module '@terminal221b/contracts'")
    const {code, stdout} = await project.run(['plugins', 'verify', 'mine', '--timeout', '120'])
    expect(code, stdout).to.equal(0)
  })

  it('chats at a terminal, through a running engine', async () => {
    const project = projectWith()
    const model = await modelServer('Elementary.')
    const engine = project.start(['serve'])
    await once(engine.child.stderr!, 'data')
    const terminal = inTerminal(project, ['chat'], {env: model.env})
    try {
      await terminal.waitFor('% context', 120_000)
      terminal.type('Why?\r')
      await terminal.waitFor('Elementary.', 120_000)
      expect((await project.json(['serve', 'status'])).result.sessions).to.have.length(1)
    } finally {
      terminal.pty.kill('SIGKILL')
      engine.child.kill()
      model.close()
    }
    expect((await engine.finished).code).to.equal(0)
  })

  it('shows a new command, an edit to its schema and to its source, and its removal, each at the next run', async () => {
    const [schema, source] = ['schemas/commands/greet.json', 'plugins/case/src/commands/greet.ts']
    const input = {type: 'object', properties: {name: {type: 'string', default: 'Watson', description: 'Whom.'}}}
    const project = projectWith().write(
      {
        [schema]: JSON.stringify({title: 'greet', description: 'Greet.', properties: {input, result: {}}}),
        [source]: 'type Input = {name: string}\n\nexport default {\n  run: ({name}: Input) => `Hello, ${name}`,\n}\n',
      },
      checkout,
    )
    const greeting = async () => JSON.parse((await project.run(['greet', '--json'])).stdout)
    const version = async () => (await project.run(['--version'])).stdout
    expect(await greeting()).to.equal('Hello, Watson')
    edit(schema, 'Watson', 'Holmes')
    expect(await greeting()).to.equal('Hello, Holmes')

    const before = await version()
    edit(source, '`Hello, ${name}`', '{\n    throw new Error(name)\n  }')
    expect((await project.run(['greet'])).stderr).to.include(`${join(checkout, source)}:5:11`)
    // Cached scan results are kept by version.
    expect(await version()).not.to.equal(before)

    rmSync(join(checkout, source))
    expect((await greeting()).error.message).to.equal('"greet" is not a command.')
  })
})
