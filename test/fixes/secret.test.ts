import {execFileSync, spawnSync} from 'node:child_process'
import {expect} from 'chai'
import ts from 'typescript'
import {Project} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {needsPrograms} from '../support/programs.ts'
import scanner from '../../plugins/security/src/secrets/scanner.ts'
import {withFixesOf} from '../../plugins/security/test/fixes/support.ts'

const TOKEN = fakeSecret('github-personal-token')
const [A, B, C, D] = [1, 2, 3, 4].map((seed) => fakeSecret('generic-secret', seed))
const PASSWORD = fakeSecret('generic-url-password')
const URL = `postgres://app:${PASSWORD}@db.internal/app`
const KEY = `${fakeSecret('private-key')}\n`
const KEY_LINES = KEY.trim().split('\n')
/** Its optimising compiler would take longer than the program does. */
const JAVA = ['java', '-XX:TieredStopAtLevel=1']

async function scan(files, wantsFixes = true) {
  const {signal} = new AbortController()
  const request = {root: new Project(files).root, files: Object.keys(files), signal, progress() {}, wantsFixes}
  return (await scanner.scan(request, undefined!)).findings
}

async function fixed(files, values: string[] = []) {
  const findings = await scan(files)
  const offers = findings.map(({fix, line}) =>
    fix && 'files' in fix ? fix : expect.fail(`${line}: ${JSON.stringify(fix)}`),
  )
  const said = offers.flatMap(({summary, caveat, files}) => [
    summary,
    caveat,
    ...files[0].edits.map((edit) => edit.replacement),
  ])
  for (const value of values) expect(said.join(' ')).not.to.include(value.slice(-40))
  const after = withFixesOf(files, findings)
  expect(await scan(after)).to.deep.equal([])
  expect((await scan(files, false)).map(({fixable, fix}) => [fixable, fix])).to.deep.equal(
    findings.map(() => [true, undefined]),
  )
  return {after, offers, names: [...new Set(offers.map(({summary}) => summary.split(' ')[1]))]}
}

/** The program prints the same with its variables set, and fails, naming one, without it. */
async function expectSameAnswer(files, [program, ...args]: string[], variables: Record<string, string>) {
  const {after, offers, names} = await fixed(files, Object.values(variables))
  const source = Object.values(after).join('\n')
  expect(names, source).to.have.members(Object.keys(variables))
  for (const {caveat} of offers) expect(caveat).to.match(/Revoke.* Set [A-Z_\d]+ to/)
  const run = (contents, env) => {
    const project = new Project(contents)
    const caches = {GOCACHE: String(execFileSync('go', ['env', 'GOCACHE'])).trim(), GOTOOLCHAIN: 'local'}
    return spawnSync(program, args, {cwd: project.root, env: {...project.env, ...caches, ...env}, encoding: 'utf8'})
  }
  const [before, now] = [run(files, {}), run(after, variables)]
  expect(before.status, before.stderr).to.equal(0)
  expect(now.stdout, now.stderr + source).to.equal(before.stdout)
  const unset = run(after, {...variables, [names[0]]: undefined})
  expect(unset.status).not.to.equal(0)
  expect(unset.stderr).to.include(names[0])
  return source
}

describe('the fix for a hard-coded secret', function () {
  this.timeout(240_000)
  needsPrograms('python3', 'go', 'java')

  it('keeps JavaScript working', async () => {
    const source = `'use strict'
const token = '${TOKEN}'
const config = {mail: {apiKey: "${A}"}, sessionSecret: process.env.SESSION_KEY || '${B}'}
const databaseUrl = '${URL}'.toUpperCase()
const headers = {Authorization: \`Bearer ${TOKEN} \${1}\`}
const signingKey = ${KEY_LINES.map((line) => `'${line}\\n'`).join(' +\n  ')}
const body = '{"client_secret": "${C}", "access_token": "${D}"}'.length
console.log(token, config, databaseUrl, headers, signingKey, body)
`
    const variables = {GITHUB_TOKEN: TOKEN, API_KEY: A, SESSION_KEY: B, DATABASE_PASSWORD: PASSWORD, SIGNING_KEY: KEY}
    const after = await expectSameAnswer({'app.js': source}, [process.execPath, 'app.js'], {
      ...variables,
      CLIENT_SECRET: C,
      ACCESS_TOKEN: D,
    })
    expect(after)
      .to.include("const token = requiredEnv('GITHUB_TOKEN')\n")
      .and.include("sessionSecret: requiredEnv('SESSION_KEY')}")
    expect(after.match(/function requiredEnv/g)).to.have.length(1)
  })

  it('keeps TypeScript well typed', async () => {
    const source = `export class Client {\n  private readonly apiKey: string = "${A}";\n}\n`
    const project = new Project((await fixed({'client.ts': source})).after)
    project.write({'node.d.ts': 'declare const process: {env: Record<string, string | undefined>}'})
    const program = ts.createProgram(
      ['client.ts', 'node.d.ts'].map((file) => project.path(file)),
      {strict: true, types: [], lib: ['lib.es5.d.ts'], skipLibCheck: true},
    )
    expect(ts.getPreEmitDiagnostics(program).map(({messageText}) => messageText)).to.deep.equal([])
  })

  it('keeps Python working, in a file with a byte-order mark and CRLF', async () => {
    const source = `\ufeff"""Settings, é."""
import sys

SECRET_KEY = b'${A}'
db = dict(host='h', password='${fakeSecret('generic-password')}')
def url(name):
    return f'postgres://app:${PASSWORD}@db.internal/{name}'.split('/')
HOOK = ('a' 'token=${B}' '&b=%s' % 1)
BODY = """{"client_secret": "${C}"}"""
PRIVATE_KEY = """${KEY}"""
print(SECRET_KEY, db, url('a'), HOOK, BODY, PRIVATE_KEY)
`.replaceAll('\n', '\r\n')
    const variables = {
      SECRET_KEY: A,
      DB_PASSWORD: fakeSecret('generic-password'),
      POSTGRES_PASSWORD: PASSWORD,
      HOOK_TOKEN: B,
    }
    const after = await expectSameAnswer({'settings.py': source}, ['python3', 'settings.py'], {
      ...variables,
      CLIENT_SECRET: C,
      PRIVATE_KEY: KEY,
    })
    expect(after).to.include("import os\r\nimport sys\r\n\r\nSECRET_KEY = os.environ['SECRET_KEY'].encode()\r\n")
  })

  it('takes the fallback out of a look-up that is there', async () => {
    const source = `from os import environ, getenv\na = environ.get("MAIL_TOKEN", "${A}")\nb = config("SMS_TOKEN", default="${TOKEN}")\n`
    expect(String((await fixed({'a.py': source})).after['a.py'])).to.include(
      'a = environ["MAIL_TOKEN"]\nb = config("SMS_TOKEN", default=environ["SMS_TOKEN"])',
    )
  })

  it('leaves a fallback that is marked as for development', async () => {
    const source = `import os\nSECRET_KEY = os.environ.get(\n    'KEY', 'django-insecure-${A}')\n`
    const [finding] = await scan({'settings.py': source})
    expect(finding).to.include({fixable: false})
    expect(JSON.stringify(finding!.fix)).to.include('fallback for development')
  })

  it('uses an import that comes after other code, unless it comes too late', async () => {
    const [early, late] = [`x = 1\nimport os\nSECRET_KEY = '${A}'\n`, `SECRET_KEY = '${A}'\nimport os\n`]
    const {after} = await fixed({'a.py': early, 'b.py': late})
    expect(String(after['a.py'])).to.equal("x = 1\nimport os\nSECRET_KEY = os.environ['SECRET_KEY']\n")
    expect(String(after['b.py'])).to.match(/^import os\b/)
  })

  it("takes no other word in capitals for a variable's name, and keeps what is done to a look-up", async () => {
    const source = `send('POST', '${TOKEN}')\nconst apiKey = process.env.MAIL_KEY.trim() || '${fakeSecret('github-personal-token', 1)}'\n`
    expect(String((await fixed({'a.js': source})).after['a.js'])).to.include(
      "send('POST', requiredEnv('GITHUB_PERSONAL_TOKEN'))\nconst apiKey = process.env.MAIL_KEY.trim() || requiredEnv('MAIL_KEY')",
    )
  })

  it('keeps Go compiling, where constants become variables', async () => {
    const source = `package main

import "fmt"

type Token string

const apiKey = "${A}"

const (
\tretries = 3
\t// Of the bot.
\tbotToken Token = "${TOKEN}" // yearly
\tdsn            = "${URL}"
)

func main() {
\tsigningKey := []byte(\`${KEY}\`)
\tfmt.Println(apiKey, retries, botToken, dsn, signingKey, struct{ ClientSecret string }{ClientSecret: "${B}"})
}
`
    const variables = {API_KEY: A, BOT_TOKEN: TOKEN, DSN_PASSWORD: PASSWORD, SIGNING_KEY: KEY, CLIENT_SECRET: B}
    const after = await expectSameAnswer({'main.go': source}, ['go', 'run', 'main.go'], variables)
    expect(spawnSync('gofmt', {input: after, encoding: 'utf8'}).stdout).to.equal(after)
    expect(after).to.include('// Of the bot.\nvar botToken Token = Token(requiredEnvMain("BOT_TOKEN")) // yearly\n')
  })

  it('keeps Java compiling, in a class and in an interface', async () => {
    const body = `    static final String API_KEY = "${A}";
    static final String SIGNING_KEY = ${KEY_LINES.map((line) => `"${line}\\n"`).join('\n        + ')};

    public static void main(String[] args) {
        System.out.println(API_KEY + SIGNING_KEY + "${URL}".length());
    }
`
    const variables = {API_KEY: A, SIGNING_KEY: KEY, POSTGRES_PASSWORD: PASSWORD}
    await expectSameAnswer({'App.java': `public class App {\n${body}}\n`}, [...JAVA, 'App.java'], variables)
    await expectSameAnswer({'App.java': `public interface App {\n${body}}\n`}, [...JAVA, 'App.java'], variables)
  })

  it('moves all of a secret that is wrapped, compared or in pieces', async () => {
    const halves = (value: string, joiner: string) => `"${value.slice(0, 20)}"${joiner}"${value.slice(20)}"`
    const source = `const dbPw = Buffer.from(${halves(A, ' +\n  ')})
const apiKey = process.argv[2] ? undefined : "${B}"
console.log(dbPw, apiKey, ${halves(TOKEN, ' + ')}, "${B}" === apiKey)
`
    const variables = {DB_PW: A, API_KEY: B, GITHUB_PERSONAL_TOKEN: TOKEN}
    const after = await expectSameAnswer({'app.js': source}, [process.execPath, 'app.js'], variables)
    for (const value of [A, TOKEN]) expect(after).not.to.include(value.slice(20))
  })

  it('gives each value one variable, and each variable one value, across files', async () => {
    const {offers} = await fixed({
      'a.py': `api_key = "${A}"\n`,
      'b.py': `api_key = "${B}"\n`,
      'c.js': `const secret = "${A}"\n`,
    })
    expect(offers.map(({summary}) => summary.split(' ')[1])).to.deep.equal(['API_KEY', 'API_KEY_2', 'API_KEY'])
  })

  it('says why where there can be no look-up', async () => {
    const cases = [
      ['A.java', `class A {\n  @Header("${TOKEN}") int a;\n}`, 'needs a constant'],
      [
        'A.java',
        `class A { static final String K = "${TOKEN}", L = "x" + K; @Header(A.L) int a; }`,
        'needs a constant',
      ],
      ['A.java', `class A { void f(String s) { switch (s) { case "${TOKEN}": } } }`, 'needs a constant'],
      ['a.go', `package a\nconst token = "${TOKEN}"\nconst header = "Bearer " + token\n`, 'Another constant'],
      ['a.go', `package a\nconst (\n\ttoken = "${TOKEN}"\n\tsame\n)\n`, 'depend on their order'],
      ['a.ts', `enum Keys { Bot = '${TOKEN}' }`, 'needs a constant'],
      ['a.js', `module.exports = {'${TOKEN}': 1}`, 'needs a constant'],
      ['a.js', `const secret = '${A}' + dash + '${B.slice(0, 9)}'`, 'more of the secret'],
      ['a.js', `let secret = '${A}'\nsecret += '${B.slice(0, 9)}'`, 'more of the secret'],
      ['a.js', `const secret = ['${A}', '${B.slice(0, 9)}'].join('')`, 'more of the secret'],
      ['a.js', `const secret = '${A}'.concat('${B}')`, 'several strings'],
      ['a.js', `const secret = '${A}' + '${B}'.toUpperCase()`, 'last piece'],
      ['a.py', `secret = '${A}%s${B}' % part`, 'template'],
      ['a.js', `// const token = '${TOKEN}'`, 'not in a string'],
      ['a.js', `f('a') // ${TOKEN}`, 'not in a string'],
      ['a.py', `def f():\n    """Use ${TOKEN}."""\n`, 'not in a string'],
      ['a.js', `document.querySelector('a').title = '${TOKEN}'`, 'browser'],
      ['public/a.js', `const token = '${TOKEN}'`, 'browser'],
    ]
    for (const [path, source, reason] of cases) {
      const [{fix, fixable}] = await scan({[path]: source})
      expect([fixable, JSON.stringify(fix)], source).to.satisfy(([is, said]) => !is && said.includes(reason))
    }
  })

  it("offers nothing in tests, fixtures, other people's code and other languages", async () => {
    const paths = ['test/a.js', 'a_test.go', 'fixtures/a.py', 'vendor/a.go', 'a.rb', 'a.yml']
    const findings = await scan(Object.fromEntries(paths.map((path) => [path, `token = "${TOKEN}"\n`])))
    expect(findings.map(({fix, fixable}) => fix ?? fixable)).to.deep.equal(paths.map(() => undefined))
  })
})
