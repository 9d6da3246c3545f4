import {execFileSync} from 'node:child_process'
import {expect} from 'chai'
import {needsOffline} from '../analyzers/offline.ts'
import {Project} from '../support/cli.ts'
import {modelServer, sentText} from '../support/model-server.ts'
import {inTerminal} from '../support/pty.ts'
import {at, flow, resultAt, sarifOf} from '../../plugins/patch/test/sarif-support.ts'
import {diffOf, fenced, text} from '../../plugins/patch/test/support.ts'

const FIX = ['patch', 'fix', '--yes']
const MODEL = ['--model', 'claude-sonnet-4-5']
const YAML = text('import yaml', 'yaml.load(text)')
const sqlAt = (source: string) =>
  text(
    'import sqlite3',
    'from flask import request',
    'db = sqlite3.connect("db")',
    'def find():',
    `    name = ${source}`,
    `    query = "SELECT * FROM t WHERE n = '" + name + "'"`,
    '    return db.execute(query)',
  )
const SQL = sqlAt('request.args["name"]')

/** Each finding of ours that another tool saw too, fixed or not, as `line rule tool`. */
const twinsIn = ({fixed, remaining}) =>
  [...fixed, ...remaining].flatMap(({line, cwe, alsoFoundBy = []}) =>
    alsoFoundBy.map(({scanner, rule}) => `${line} ${cwe} ${scanner} ${rule}`),
  )

/** Runs a program with no network. */
const offline = (project: Project, ...argv: string[]) =>
  execFileSync('bwrap', ['--dev-bind', '/', '/', '--unshare-net', ...argv], {
    cwd: project.root,
    env: project.env,
    stdio: 'pipe',
  })

describe('patch fix --from', () => {
  it('fixes nothing for an empty list, and only what a list on stdin names, once APPLY is typed', async () => {
    const project = new Project({'a.py': YAML, 'b.py': YAML})
    const {code, result} = await project.json([...FIX, '--from', '-'], {input: ''})
    expect([code, result.status, project.read('a.py')]).to.eql([0, 'unchanged', YAML])
    project.write({list: JSON.stringify(result.remaining[1])}, project.home)
    const terminal = inTerminal(project, ['patch', 'fix', '--from', '-'], {shell: 'cat "$HOME/list" | "$@"'})
    await terminal.waitFor('Anything else cancels')
    terminal.type('APPLY\r')
    expect(await terminal.exited).to.equal(0)
    expect([project.read('a.py') === YAML, project.read('b.py') === YAML]).to.eql([true, false])
  })
})

describe('patch fix --sarif', () => {
  it('gives a result our fix, and fixes nothing that the report lacks or the project accepts', async () => {
    const allowed = YAML.replace(/\n$/, '  # t221b:allow\n')
    const report = sarifOf(['a.py', 'c.py'].map((path) => resultAt(at(path, 2, {startColumn: 11, endColumn: 15}), 502)))
    const saved = Buffer.from(`\ufeff${JSON.stringify(report)}`, 'utf16le')
    const project = new Project({'a.py': YAML, 'b.py': YAML, 'c.py': allowed, 'x.sarif': saved})
    const {result, stderr} = await project.json([...FIX, '--sarif', 'x.sarif'])
    expect(twinsIn(result)).to.eql(['2 CWE-502 codeql rule-502'])
    expect(result.files.map(({path}) => path)).to.eql(['a.py'])
    expect(stderr).to.include('Left out 1 result that the baseline or an allow comment accepts')
  })

  it('gives any other result to the model with its trace and files, and never calls its fix confirmed', async () => {
    const sink = text('def show(name)', '  render inline: name', 'end')
    const report = sarifOf([
      resultAt(at('view.rb', 2), 79, flow(at('.private/x', 1), at('web/route.rb', 1), at('view.rb', 2))),
    ])
    const fillers = Object.fromEntries(Array.from({length: 8}, (_, index) => [`view${index}.rb`, 'view\n']))
    const project = new Project({
      ...fillers,
      'view.rb': sink,
      'web/route.rb': '# first\nshow(params[:n])\n',
      '.private/x': 'my eyes only\n',
    })
    const replies = [sink.replace('name\n', 'name # nosemgrep\n'), sink.replace('inline', 'plain')]
    const {env, requests} = await modelServer(...replies.map((after) => fenced(diffOf('view.rb', sink, after))))
    const {result} = await project.json([...FIX, '--sarif', '-', ...MODEL], {env, input: JSON.stringify(report)})
    expect(sentText(requests[0]))
      .to.include('2. web/route.rb:1 | # first')
      .and.include('show(params[:n])')
      .and.not.include('my eyes')
    expect(sentText(requests[1])).to.include('silences the tool')
    expect([project.read('view.rb'), result.fixed, result.unconfirmed[0].scanner]).to.eql([replies[1], [], 'sarif'])
  })

  it('gives the model the trace of a finding of our own too', async () => {
    const project = new Project({
      'app.py': text(
        'from flask import request',
        'from store import load',
        'def page():',
        '    return load(request.data)',
      ),
      'store.py': text('import pickle', 'def load(data):', '    return pickle.loads(data)'),
    })
    const {env, requests} = await modelServer('There is no safe fix.')
    await project.json([...FIX, ...MODEL], {env})
    expect(sentText(requests[0])).to.match(/1\. app\.py:4 .*\| return load\(request\.data\)/)
  })
})

describe("the real tools' findings", function () {
  this.timeout(240_000)

  describe('Bandit', () => {
    needsOffline('bandit')

    it('are ours where they are at the line that builds a statement, and do not pass for new in the rescan', async () => {
      const project = new Project({'a.py': `${SQL}${YAML}assert db\n`})
      const {result} = await project.json([...FIX, '--dry-run', '--with', 'bandit'])
      expect(twinsIn(result).map((twin) => twin.replace(/^\d+ /, ''))).to.have.members([
        'CWE-89 bandit B608',
        'CWE-502 bandit B506',
      ])
      expect([result.status, result.newFindings]).to.eql(['previewed', []])
      expect(result.remaining.filter(({scanner}) => scanner === 'bandit').map(({message}) => message)).to.eql([
        'A check is an assert, which python -O removes',
      ])
    })
  })

  describe('Semgrep', () => {
    needsOffline('semgrep')

    it('are read from its SARIF', async () => {
      const rule = (id: string, pattern: string, metadata = {}) => ({
        id,
        pattern,
        metadata,
        message: `Avoid ${id}. Really.`,
        languages: ['python'],
        severity: 'ERROR',
      })
      const rules = [
        rule('joined', '$Q = $A + $B', {cwe: ['CWE-89: SQL']}),
        rule('connect', 'sqlite3.connect(...)'),
        rule('hushed', 'print(...)'),
      ]
      const project = new Project({'é 1/a.py': `${SQL}print(1)  # nosemgrep\n`, 'rules.yaml': JSON.stringify({rules})})
      offline(
        project,
        'env',
        'PYTHONUTF8=1',
        'semgrep',
        'scan',
        '--metrics=off',
        '--disable-version-check',
        '--config=rules.yaml',
        '--sarif',
        '--output=x.sarif',
      )
      const {result, stderr} = await project.json([...FIX, '--dry-run', '--sarif', 'x.sarif'])
      expect(twinsIn(result)).to.eql(['7 CWE-89 semgrep joined'])
      const own = result.remaining.filter(({scanner}) => scanner === 'sarif')
      expect(own.map(({path, line, message}) => [path, line, message])).to.eql([['é 1/a.py', 3, 'Avoid connect']])
      expect(stderr).to.include('1 result suppressed')
    })
  })

  describe('gosec', () => {
    needsOffline('gosec', 'go')

    it('are read from the SARIF of a run in a folder below', async () => {
      const project = new Project({
        'svc/go.mod': 'module svc\n\ngo 1.21\n',
        'svc/find.go': text(
          'package svc',
          '',
          'import (',
          '\t"database/sql"',
          '\t"fmt"',
          '\t"net/http"',
          ')',
          '',
          'func find(db *sql.DB, r *http.Request) (*sql.Rows, error) {',
          `\tquery := fmt.Sprintf("SELECT * FROM t WHERE n = '%s'", r.FormValue("n"))`,
          '\trows, err := db.Query(query)',
          '\treturn rows, err',
          '}',
        ),
      })
      // Without the machine's build cache it would compile the standard library first.
      const cache = execFileSync('go', ['env', 'GOCACHE'], {encoding: 'utf8'}).trim()
      offline(
        project,
        '--chdir',
        project.path('svc'),
        'env',
        `GOCACHE=${cache}`,
        'CGO_ENABLED=0',
        'gosec',
        '-no-fail',
        '-fmt=sarif',
        '-out=../x.sarif',
        './...',
      )
      const {result} = await project.json([...FIX, '--dry-run', '--sarif', 'x.sarif'])
      expect(twinsIn(result)).to.include('11 CWE-89 gosec G201')
      expect(result.remaining.filter(({scanner}) => scanner === 'sarif')).to.eql([])
    })
  })
})
