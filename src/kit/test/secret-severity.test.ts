import {expect} from 'chai'
import {fakeSecret, fakeSecretLine, randomText} from '../../../test/support/fake-secrets.ts'
import {isTestPath} from '../src/private/scanning/test-paths.ts'
import {findSecrets, findSecretsToRedact} from '../src/private/secrets/find-secrets.ts'
import {TOKEN_FORMATS} from '../src/private/secrets/formats/index.ts'
import {severityIn} from './secrets-support.ts'

const random = fakeSecret('generic-secret')
const line = `secret = "${random}"`
const reasonsIn = (text: string, path: string) => findSecrets(text, path).map(({lowered}) => lowered)
const words = (text: string) => text.trim().split(/\s+/)

function expectLowered(text: string, path: string, reason: string) {
  expect(severityIn(text, path), path).to.deep.equal(['medium'])
  expect(reasonsIn(text, path)[0], path).to.include(reason)
}

function expectRedactedOnly(text: string, path: string) {
  expect(findSecrets(text, path), path).to.deep.equal([])
  expect(findSecretsToRedact(text, path), path).to.have.length(1)
}

describe("a secret's severity", () => {
  describe('by its path', () => {
    for (const [reason, paths] of Object.entries({
      test: `tests/a.py servertest/a.yaml charts/app/ci/tls-values.yaml testsetup/a.sh src/token/tests.rs e2e/a.ts
        app/src/androidTest/A.kt Shop.Tests/A.cs src/LoginIT.java main.tftest.hcl .env.test phpunit.xml.dist
        config/environments/test.rb src/main/resources/application-test.yml integration-tests/a.go`,
      documentation: 'README.md docs/topics/a.txt docs/snippets/a.yaml api/openapi.yaml README.md.gotmpl',
      example: '.env.example config.sample.php config.yaml.dist examples/k8s/a.yaml _examples/a.go demo/a.js',
      translation: 'config/locales/de.yml lang/fr/auth.php po/de.po res/values-de/strings.xml',
      development:
        '.github/workflows/ci.yml .env.development docker-compose.dev.yml .devcontainer/a.json appsettings.Development.json contrib/local-environment/a.cfg',
    })) {
      it(`is below high, and says why, in ${reason} files`, () => {
        for (const path of words(paths)) expectLowered(line, path, reason)
      })
    }

    it('stays where a path only looks like one of those', () => {
      const paths = `config/settings.py docs/conf.py passwords.txt deploy/latest/a.yaml contest/a.go testnet/a.toml
        src/main/java/com/example/demo/App.java sites/example.com/a.php nginx/example.com.conf ci/deploy.sh
        ci/production.env .env .env.production values.yaml i18n/translate.py src/lang/client.js device.yaml dist/a.js
        .github/workflows/release.yml templates/secret.yaml`
      for (const path of words(paths)) {
        expect([path, severityIn(line, path), reasonsIn(line, path)]).to.deep.equal([path, ['high'], [undefined]])
      }
    })

    it('stays in settings for development, for what somebody else issued', () => {
      expect(severityIn(`DECK_TOKEN: ${random}`, '.github/workflows/ci.yml')).to.deep.equal(['high'])
      expect(severityIn(`MAIL_API_KEY=${random}`, '.env.development')).to.deep.equal(['high'])
      expect(severityIn(fakeSecretLine('generic-url-password'), '.env.development')).to.deep.equal(['high'])
    })

    it('is medium for a private key in a test or a manual', () => {
      for (const path of words('ci/tls.key docker/ci-config/signing.key footest/tls.key docs/tls.rst'))
        expectLowered(fakeSecret('private-key'), path, 'Lowered')
    })

    it("does not widen the code rules' test paths", () => {
      expect(words('ci/build.py e2e/a.ts examples/a.py footest/a.py').filter(isTestPath)).to.deep.equal([])
    })
  })

  describe('by the text around it', () => {
    const around: [path: string, reason: string, text: string][] = [
      ['a.yaml', 'comment', `a: 1\n  # ${line}\n`],
      ['a.go', 'comment', `run() // ${line}\n`],
      ['A.java', 'comment', `/**\n * Use it so:\n   ${line}\n */\n`],
      ['a.py', 'comment', `def f(a):\n    """Use it so:\n\n    ${line}\n    """\n`],
      ['a.py', 'comment', `#!/bin/python\n"""\n${line}\n"""\n`],
      ['a.rb', 'comment', `description <<~MD\n  ${line}\nMD\n`],
      ['a.xml', 'comment', `<!--\n<a ${line}/>\n-->\n`],
      ['help.html', 'documentation', `<pre>\n${line}\n</pre>\n`],
      ['cmd.go', 'documentation', `help := \`Signs in.\n\nEXAMPLES:\n  ${line}\n\`\n`],
      ['cmd.go', 'documentation', `c := Command{Example: \`\n  # Sign in\n  ${line}\n\`}\n`],
      ['lib.rs', 'test', `#[cfg(test)]\nmod tests {\n    fn a() {\n    }\n\n    let ${line};\n}\n`],
      ['lib.rs', 'test', `#[cfg(all(feature = "a", test))]\nmod a {\n    let a = r#"{\n}"#;\n    let ${line};\n}\n`],
      ['database.yml', 'test', `test:\n  secret: ${random}\n`],
      ['secrets.yml', 'development', `development:\n  secret: ${random}\n`],
      ['api.yaml', 'example', `example: {secret: "${random}"}\n`],
    ]

    it('is below high in what does not run, and only there', () => {
      for (const [path, reason, text] of around) {
        expectLowered(text, path, reason)
        expectLowered(text.replaceAll('\n', '\r\n'), path, reason)
        expect(severityIn(`${text}${line}\n`, path), path).to.deep.equal(['medium', 'high'])
      }
    })

    it('stays after what only looks like a comment', () => {
      for (const [path, text] of [
        ['a.js', `get("https://a.b/ // c", {${line}})`],
        ['a.js', `glob(' /*')\n${line}\nglob('*/')`],
        ['a.js', `class A { #a = 1; ${line} }`],
        ['a.py', `settings = """\n${line}\n"""`],
        ['a.py', `def f():\n    """Text."""\n    ${line}\n    """More."""`],
        ['a.py', `half = a // 2; ${line}`],
        ['lib.rs', `#[cfg(not(test))]\nfn a() {\n    let ${line};\n}`],
        ['a.php', `#[Client(${line})]`],
        ['a.sh', `echo $# \${#a} "a # b"; ${line}`],
        ['lib.rs', `#[cfg(test)]\nmod tests;\nfn a() {\n    let ${line};\n}`],
      ])
        expect(severityIn(text, path), text).to.deep.equal(['high'])
    })
  })

  describe("for a vendor's key", () => {
    it('stays in a test, a manual, an example or a comment', () => {
      for (const {id, severity} of TOKEN_FORMATS.filter(
        ({id}) => !/[_-](?:test|sandbox)[_-]/i.test(id + fakeSecret(id)),
      )) {
        for (const path of words('test/a.py README.md .env.example a.py'))
          expect(severityIn(`# ${fakeSecretLine(id)}`, path), `${id} in ${path}`).to.deep.equal([severity])
      }
    })

    it('is lowered there for a test mode, a wrong checksum or a stand-in', () => {
      const standIn = `AIza${randomText(/[A-Z0-9]{15}/)}Fake${randomText(/[A-Z0-9]{16}/)}`
      expect(severityIn(fakeSecret('stripe-test-key'), 'test/a.py')).to.deep.equal(['low'])
      expect(severityIn(`ghp_${randomText(/[A-Za-z0-9]{36}/)}`, 'test/a.py')[0]).to.be.oneOf(['low', 'medium'])
      expectLowered(`skey_test_${randomText(/[a-z0-9]{19}/)}`, 'a.py', 'test mode')
      expectLowered(standIn, 'test/a.py', 'test')
      expect(severityIn(standIn, 'a.py')).to.deep.equal(['high'])
    })

    it("is low in a page's Firebase config, but not for a server's key beside it", () => {
      const [own, other] = [1, 2].map((seed) => fakeSecret('google-api-key', seed))
      const text = `init({apiKey: '${own}', authDomain: 'a.firebaseapp.com'})\nconst GEMINI_API_KEY = '${other}'`
      expect(severityIn(text, 'a.js')).to.deep.equal(['low', 'high'])
      expect(reasonsIn(text, 'a.js')[0]).to.include('public by design')
      expect(severityIn(`VITE_API_KEY=${fakeSecret('stripe-secret-key')}`, '.env')).not.to.include('low')
    })
  })
})

describe('what is plainly no secret', () => {
  it('is not reported, and is still redacted', () => {
    expectRedactedOnly(fakeSecretLine('generic-password'), 'test/login.py')
    expectRedactedOnly(`"current_key": "${fakeSecret('google-api-key')}"`, 'app/google-services.json')
    const claims = Buffer.from('{"iss":"https://example.com"}').toString('base64url')
    expectRedactedOnly(fakeSecret('generic-jwt').replace(/\..*\./, `.${claims}.`), 'test/login.py')
    expectRedactedOnly(`![](https://ci.dev/a/badge.svg?token=${random})`, 'README.md')
    expectRedactedOnly(['sk_test', '4eC39HqLyjWDarjtT1zdp7dc'].join('_'), 'pay.py')
    expectRedactedOnly(`secret = "${btoa('example-app-secret')}"`, 'app.py')
  })

  it('does not take in a password that was commented out', () => {
    expect(findSecrets(`# ${fakeSecretLine('generic-password')}`, 'settings.py')).to.have.length(1)
  })
})
