import {expect} from 'chai'
import {fakeSecret, randomText} from '../../../test/support/fake-secrets.ts'
import {findSecrets, findSecretsToRedact} from '../src/private/secrets/find-secrets.ts'
import {BARE, ISSUED, PLAIN, QUOTED} from './secrets-forms.ts'
import {found, severityIn} from './secrets-support.ts'

const SHAPES = {
  short: /[A-Za-z0-9]{12}/,
  long: /[A-Za-z0-9]{24}/,
  hex: /[a-f0-9]{32}/,
  symbols: /[A-Za-z0-9][A-Za-z0-9!@#$%^&*]{15}/,
  punctuation: /[A-Za-z0-9][!#-&(-[^-_a-~]{19}/,
  chosen: /(?:Summer|Falcon|Harbor|Maple)20[0-3][0-9]!/,
}
const valuesOf = (shape: RegExp, count = 40) => Array.from({length: count}, (_, seed) => randomText(shape, seed))
const VALUES = Object.fromEntries(Object.entries(SHAPES).map(([name, shape]) => [name, valuesOf(shape)]))

/** What commands put before each line of a file. */
const PREFIXES: Array<(path: string, index: number) => string> = [
  () => '',
  (path, index) => (index === 0 ? `${path}:9:` : `${path}-${9 + index}-`),
  () => '+',
  () => '-',
  (_, index) => `${String(9 + index).padStart(6)}\t`,
  () => '2026-03-01T10:00:00Z ',
]

function written(form: string, value: string, prefix: (index: number) => string = () => '') {
  const lines = form.split('\n').map((line, index) => prefix(index) + line)
  const half = value.length >> 1
  const [before, between = '', after] = `${lines.join('\n')}\n`.replace('§', '«»').split(/[«»]/)
  const text = before + value.slice(0, half) + between + value.slice(half) + after
  return {text, start: before.length, end: text.length - after.length}
}

const masked = (text: string, path?: string) =>
  findSecretsToRedact(text, path).map(({start, end}) => text.slice(start, end))

describe('a named value', () => {
  for (const [title, forms, shapes] of [
    ['in quotes', QUOTED, Object.keys(SHAPES)],
    ['without quotes', BARE, Object.keys(SHAPES)],
    ['inside other syntax', PLAIN, ['short', 'long', 'hex', 'chosen']],
    ['in a header or a cookie', ISSUED, ['long', 'hex']],
  ] as const) {
    const cases = forms.flatMap(([path, ...each]) => each.map((form) => ({path, form})))
    /** A random value may read as words, so each form may miss one in six, and all of them together one in fifty. */
    const expectFound = (isFound: (path: string, form: string, value: string, turn: number) => boolean) => {
      const missed = cases.map(({path, form}, index) => {
        const values = shapes.flatMap((shape) =>
          [0, 1, 2, 3, 4, 5].map((turn) => VALUES[shape][(index + turn * 7) % 40]),
        )
        return {form, share: values.filter((value, turn) => !isFound(path, form, value, turn)).length / values.length}
      })
      expect(missed.filter(({share}) => share >= 1 / 6)).to.deep.equal([])
      expect(missed.reduce((sum, {share}) => sum + share, 0) / cases.length).to.be.below(0.02)
    }

    it(`is reported whole ${title}`, () => {
      expectFound((path, form, value) => {
        const {text, start, end} = written(form, value)
        const [only, other] = findSecrets(text, path)
        return only?.start === start && only.end === end && !other
      })
    })

    it(`is masked whole ${title}, in a command's output`, () => {
      expectFound((path, form, value, turn) => {
        const {text, start, end} = written(form, value, (index) => PREFIXES[turn % PREFIXES.length](path, index))
        return findSecretsToRedact(text).some((match) => match.start <= start && match.end >= end)
      })
    })
  }

  it('may hold spaces, quotes and escapes', () => {
    const [a, b] = VALUES.short
    for (const [quote, value] of [
      ['"', `${a} ${b}#;`],
      ['"', `${a}\\"${b}`],
      ['"', `${a}'${b}\\\\`],
      ["'", `${a}''${b}`],
      ["'", `${a}${b}\\`],
      ['', `${a}'${b}"x`],
      ['', `${a}#${b}`],
    ]) {
      const text = `password: ${quote}${value}${quote} # live\r\n`
      expect(
        found(text, 'database.yml').map(([, each]) => each),
        text,
      ).to.deep.equal([value])
    }
  })

  it('ends where the next pair of a query or a connection string begins', () => {
    const [value] = VALUES.long
    for (const text of [`token=${value}&page=2`, `"Password=${value};User Id=app"`, `DB_PW=${value},DB_USER=app`])
      expect(masked(text), text).to.deep.equal([value])
  })
})

describe('a password that somebody chose', () => {
  const [chosen] = VALUES.chosen
  const phrase = ['walnut', 'ferry', 'copper', 'lantern']

  it('fails a scan in deployed settings if it is strong', () => {
    for (const value of [chosen, VALUES.short[1], phrase.join(' '), phrase.join('-')]) {
      for (const [path, form] of [
        ['config/database.yml', 'password: §'],
        ['src/main/resources/application.properties', 'spring.datasource.password=§'],
        ['.env', 'DB_PASSWORD="§"'],
        ['appsettings.json', '"Password": "§"'],
        ['site/settings.py', "'PASSWORD': '§',"],
        ['wp-config.php', "define( 'DB_PASSWORD', '§' );"],
      ]) {
        const {text} = written(form, value)
        expect(severityIn(text, path), text).to.deep.equal(['high'])
      }
    }
  })

  it('is medium if it is weak, or in other code', () => {
    expect(severityIn(written('password: §', 'maple7').text, 'database.yml')).to.deep.equal(['medium'])
    expect(severityIn(written('password = "§"', chosen).text, 'app.py')).to.deep.equal(['medium'])
  })

  it('is masked, and not reported, if it is a plain word', () => {
    const {text} = written('  password: §', 'marmalade')
    expect([found(text, 'database.yml'), masked(text, 'database.yml'), masked(text)]).to.deep.equal([
      [],
      ['marmalade'],
      ['marmalade'],
    ])
  })
})

describe('healthy code', () => {
  it('is neither reported nor masked', () => {
    const lines = [
      'password: string',
      'password: Enter your password',
      'password: "Must have 8 characters"',
      'password: Wachtwoord',
      'password: Vec<u8>,',
      'password: {{ .Values.db.password | b64enc }}',
      'password: ${DB_PASSWORD:?must be set}',
      'password:\n  description: Used since v2\n  type: string',
      'password = getpass("Password for db1: ")',
      'password = os.environ["S3_PASSWORD"]',
      'password = form.cleaned_data["password1"]',
      'password = request.getParameter("pw1")',
      'password = base64.b64decode(stored)',
      'log("password=" + password + "&v=2")',
      'fields = ["username", "password", "oauth2"]',
      'existingSecret: postgres-credentials-v2',
      'if (event.key === "ArrowDown") {',
      'pattern = /token=([a-zA-Z0-9]+)/',
      '// First pass: collect the names',
      'Authorization: Bearer $ACCESS_TOKEN',
      '--- PASS: TestOAuth2Flow (0.01s)',
      'pass `limit=20` to see more',
      'names = "--pass --oauth2-flow"',
      'salt: new Uint8Array(16),',
      'd.questionToken=o,d.transformFlags=1,d.kind=2',
      'PWD=/srv/app2',
      'password: "1234567"',
      "'password' => 'Lozinka mora imati najmanje 8 znakova i biti potvrdena.',",
      'fastcgi_pass php_app:9000;',
      'token = uuid::Uuid::new_v4().to_string();',
      'Cookie: theme=dark; lang=en-GB',
    ]
    for (const path of ['', 'app.py'])
      expect(lines.filter((line) => masked(`${line}\n`, path).length > 0)).to.deep.equal([])
  })
})

describe('a token in pieces', () => {
  for (const rule of ['github-personal-token', 'aws-access-key-id', 'generic-jwt']) {
    it(`is found as ${rule}`, () => {
      for (const form of [
        'f("«" + "»")',
        "f('«' .\r\n  '»')",
        'f("«"\n  + "»")',
        'f(\n  "«"\n  "»"\n)',
        'run «\\\n»',
      ]) {
        const {text, start, end} = written(form, fakeSecret(rule))
        expect(found(text), text).to.deep.equal([[rule, text.slice(start, end)]])
      }
    })
  }
})

describe("a URL's password", () => {
  it('may be in pieces', () => {
    const {text, start, end} = written('url = "postgres://app:«" + "»@db.internal/app"', VALUES.long[0])
    expect(found(text)).to.deep.equal([['generic-url-password', text.slice(start, end)]])
  })

  it('may hold any punctuation', () => {
    const missed = valuesOf(/[A-Za-z][!#-&(-_a-~]{15}/, 200).filter(
      (value) =>
        masked(written('url = "postgres://app:§@db.internal:5432/app?owner=a@b.org"', value).text)[0] !== value,
    )
    expect(missed.length, missed.join(' ')).to.be.at.most(2)
  })
})
