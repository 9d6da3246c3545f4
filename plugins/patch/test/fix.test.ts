import {expect} from 'chai'
import {SourceProject} from '../../../test/support/source-project.ts'
import {fakeSecret} from '../../../test/support/fake-secrets.ts'
import {apiError, modelServer, sentText} from '../../../test/support/model-server.ts'
import {needsPrograms} from '../../../test/support/programs.ts'
import {diffOf, fenced, text} from './support.ts'

const YAML = text('import yaml', 'settings = yaml.load(stream)')
const SQL = text('def find(db, request):', `    return db.execute(f"SELECT * FROM t WHERE a = '{request.args['a']}'")`)
const BOUND = text(
  'def find(db, request):',
  `    return db.execute("SELECT * FROM t WHERE a = ?", [request.args['a']])`,
)
const FIX = ['patch', 'fix', '--yes']
const MODEL = ['--model', 'claude-sonnet-4-5']
const paths = (findings: {path: string}[]) => findings.map(({path}) => path)

describe('patch fix', () => {
  it('changes only the bytes of the fix, reports what remains, and sends nothing', async () => {
    const saved = (source: string) => `\ufeff# é 日本\n${source}`.replaceAll('\n', '\r\n')
    const project = new SourceProject({'a.py': saved(YAML), 'b.py': SQL})
    const {env, requests} = await modelServer('unused')
    const {code, result} = await project.json(FIX, {env})
    expect([code, paths(result.fixed), paths(result.remaining), requests]).to.eql([0, ['a.py'], ['b.py'], []])
    expect(project.read('a.py')).to.equal(saved(YAML.replace('load', 'safe_load')))
    expect((await project.run(FIX)).stderr).to.include('there is no fix to offer')
  })

  it('fixes only the findings that are named', async () => {
    const project = new SourceProject({'a.py': YAML, 'b.py': YAML})
    const {fixed} = (await project.json(['patch', 'fix', '--dry-run'])).result
    expect((await project.json([...FIX, 'ffffffff'])).error.code).to.equal('not_found')
    const {result} = await project.json([...FIX, fixed[1].fingerprint.slice(0, 8)])
    expect([paths(result.fixed), project.read('a.py')]).to.eql([['b.py'], YAML])
  })

  it('says so when there is nothing to fix', async () => {
    const {code, stdout, stderr} = await new SourceProject({'a.py': 'pass\n'}).run(FIX)
    expect([code, stdout]).to.eql([0, ''])
    expect(stderr).to.include('No findings in 1 file')
  })
})

describe('patch fix --model', () => {
  needsPrograms('bwrap')

  it("returns a misfit, an unfixed finding and a failed check to the model, and joins its fix to the rules'", async () => {
    const project = new SourceProject({'a.py': YAML, 'b.py': SQL})
    const {env, requests} = await modelServer(
      fenced(diffOf('b.py', 'nothing like it\n', BOUND)),
      fenced(diffOf('b.py', SQL, `# reviewed\n${SQL}`)),
      fenced(diffOf('b.py', SQL, `${BOUND}BROKEN\n`)),
      fenced(diffOf('b.py', SQL, BOUND)),
    )
    const {code, result} = await project.json([...FIX, ...MODEL, '--tries', '4', '--check', '! grep -n BROKEN b.py'], {
      env,
    })
    expect([code, paths(result.fixed), result.remaining]).to.eql([0, ['a.py', 'b.py'], []])
    expect(project.read('b.py')).to.equal(BOUND)
    const feedback = requests.map(({body}) => JSON.stringify(body.messages.at(-1)))
    for (const [index, words] of ['py-sql-injection', 'does not fit', 'still finds', '3:BROKEN'].entries()) {
      expect(feedback[index]).to.include(words)
    }
  })

  it('stops after three tries', async () => {
    const project = new SourceProject({'b.py': SQL})
    const {env, requests} = await modelServer(fenced(diffOf('b.py', SQL, `# reviewed\n${SQL}`)))
    const {code} = await project.json([...FIX, ...MODEL], {env})
    expect([code, requests.length, project.read('b.py')]).to.eql([1, 3, SQL])
  })

  it('does not take a comment that silences the finding for a fix', async () => {
    const project = new SourceProject({'b.py': SQL})
    const {env} = await modelServer(fenced(diffOf('b.py', SQL, SQL.replace(/\n$/, '  # t221b:allow\n'))))
    const {code} = await project.json([...FIX, ...MODEL, '--tries', '1'], {env})
    expect([code, project.read('b.py')]).to.eql([1, SQL])
  })

  it('takes a secret out of the code without the model seeing it', async () => {
    const token = fakeSecret('github-personal-token')
    const project = new SourceProject({'a.rb': `login('${token}')\n`})
    const {env, requests} = await modelServer((_, request) => {
      const [line] = /login\(.*\n/.exec(sentText(request))!
      return fenced(diffOf('a.rb', line, 'login(process.env.TOKEN)\n'))
    })
    expect((await project.json([...FIX, ...MODEL], {env})).result.fixed).to.have.length(1)
    expect(project.read('a.rb')).to.equal('login(process.env.TOKEN)\n')
    expect(requests[0].raw).not.to.include(token)
  })

  it('writes nothing when the provider refuses the key', async () => {
    const project = new SourceProject({'a.py': YAML, 'b.py': SQL})
    const {env} = await modelServer(apiError(401, 'authentication_error', 'invalid x-api-key'))
    expect([(await project.json([...FIX, ...MODEL], {env})).code, project.read('a.py')]).to.eql([1, YAML])
  })
})
