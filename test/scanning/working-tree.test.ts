import {execFileSync} from 'node:child_process'
import {symlinkSync} from 'node:fs'
import {expect} from 'chai'
import {Project, ROOT} from '../support/cli.ts'
import {inTerminal} from '../support/pty.ts'
import {leak, places, SCAN, token, UNSAFE_PYTHON} from './support.ts'

describe('security scan of the working tree', () => {
  it('groups findings by file, hidden ones included, and says what to do next', async () => {
    const {code, stdout, stderr} = await new Project({'.env': leak(), 'app.py': UNSAFE_PYTHON}).run(SCAN)
    expect(code).to.equal(2)
    expect(stderr).to.equal('')
    expect(stdout).to.match(/^\.env\n +1:11 +critical[^]*\napp\.py\n +2:12 +high[^]*py-yaml-load.*fixable/)
    expect(stdout)
      .to.include('2 findings in 2 files: 1 critical, 1 high.')
      .and.include('security explain github-personal-token')
    expect(stdout).not.to.include(token())
  })

  it('narrows by path and kind, and fails only at the chosen severity', async () => {
    const project = new Project({'a b/é.py': UNSAFE_PYTHON + `# ${leak()}`, 'other.py': UNSAFE_PYTHON})
    const {code, result} = await project.json([...SCAN, 'a b', '--only', 'code', '--fail-on', 'critical'])
    expect(code).to.equal(0)
    expect(places(result.findings)).to.deep.equal(['a b/é.py:2'])
    expect(result.scanners).to.deep.equal([{id: 'code', status: 'ran'}])
    expect(result.stats).to.deep.equal({files: 1, bytes: Buffer.byteLength(project.read('a b/é.py'))})
  })

  it('leaves out what git would never publish, says so, and scans a tracked file whatever .gitignore says', async () => {
    const project = new Project({'dist/tracked.sh': leak(1), 'vendor/x.sh': leak(2)}).commit()
    project.write({
      '.gitignore': '.env\ndist/\nvendor/\n',
      '.terminal221bignore': 'vendor/\n',
      '.env': leak(3),
      'dist/built.sh': leak(4),
    })
    const {result} = await project.json(SCAN)
    expect(places(result.findings)).to.deep.equal(['dist/tracked.sh:1'])
    expect(result.skipped).to.deep.equal([
      {path: '.env', reason: 'ignored'},
      {path: 'dist/', reason: 'ignored'},
      {path: 'vendor/', reason: 'ignored by .terminal221bignore'},
    ])
    expect((await project.run(SCAN)).stdout)
      .to.include('Skipped (ignored by git): .env')
      .and.include('--no-gitignore')
    const all = await project.json([...SCAN, '--no-gitignore'])
    expect(places(all.result.findings)).to.deep.equal(['.env:1', 'dist/built.sh:1', 'dist/tracked.sh:1'])
    expect(places((await project.json([...SCAN, '.env'])).result.findings)).to.deep.equal(['.env:1'])
  })

  it('follows no link and opens no pipe, even one with the name of an ignore file', async () => {
    const project = new Project({'a.txt': 'fine\n'})
    symlinkSync(new Project({'key.sh': leak()}).path('key.sh'), project.path('key.sh'))
    execFileSync('mkfifo', [project.path('.gitleaksignore')])
    const {code, result} = await project.json(SCAN)
    expect(code).to.equal(0)
    expect(result.skipped.map(({reason}) => reason)).to.deep.equal(['not a regular file', 'link'])
  })

  it('gives each file to exactly one shard', async () => {
    const project = new Project(
      Object.fromEntries(Array.from({length: 30}, (_, index) => [`${index}.sh`, leak(index)])),
    )
    const shards = await Promise.all(['1/2', '2/2'].map((shard) => project.json([...SCAN, '--shard', shard])))
    const found = shards.map(({result}) => places(result.findings))
    expect(found.flat()).to.have.length(30)
    expect(new Set(found.flat()).size).to.equal(30)
    for (const part of found) expect(part.length).to.be.above(5)
  })

  for (const [args, message] of [
    [['--shard', '3/2'], 'I from 1 to N'],
    [['--with', 'bandti'], 'no installed plugin has a scanner named bandti'],
    [['--history', '--with-trivy'], 'secrets only'],
    [['--format', 'sarif'], 'both want stdout'],
    [['--only', 'dependencies'], 'no scanner'],
    [['nowhere'], 'nowhere does not exist'],
    [['--staged'], 'not a git repository'],
    [['--history'], 'not a git repository'],
  ] as const) {
    it(`refuses ${args.join(' ')} with the reason`, async () => {
      const {code, error} = await new Project().json([...SCAN, ...args])
      expect(code).to.equal(1)
      expect(error.message.toLowerCase()).to.include(message.toLowerCase())
    })
  }

  it('never exits 0 when an analyzer that was asked for is missing', async () => {
    const {code, result} = await new Project({'a.py': 'print(1)\n'}).json([...SCAN, '--with-bandit'], {env: {PATH: ''}})
    expect(code).to.equal(1)
    expect(result.complete).to.equal(false)
    expect(result.scanners.at(-1)).to.include({id: 'bandit', status: 'skipped'})
  })

  it('shows progress on a terminal, and keeps it out of a redirected report', async () => {
    const project = new Project({'app.py': UNSAFE_PYTHON})
    const terminal = inTerminal(project, [...SCAN, '--format', 'json'], {
      shell: '"$@" > "$HOME/report.json"; cat "$HOME/report.json"',
    })
    await terminal.exited
    expect(terminal.raw().split('{')[0]).to.include('secrets')
    expect(JSON.parse(await terminal.screen()).findings).to.have.length(1)
  })

  it('finds nothing in this project', async function () {
    this.timeout(600_000)
    const {code, result} = await new Project().json([...SCAN, '--workspace', ROOT, '--fail-on', 'low'])
    expect(result.findings.map(({path, line, rule}) => `${path}:${line} ${rule}`)).to.deep.equal([])
    expect(result.stats.files).to.be.above(100)
    expect(code).to.equal(0)
  })
})
