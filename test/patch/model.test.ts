import {expect} from 'chai'
import {Project} from '../support/cli.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {modelServer, sentText} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {inTerminal} from '../support/pty.ts'
import {inProcess} from '../../plugins/patch/test/in-process.ts'
import {apply, diffOf, fenced, refusalOf, text} from '../../plugins/patch/test/support.ts'

const TOKEN = fakeSecret('github-personal-token')
const clientWith = (token: string, retries = 1) => text(`const token = '${token}'`, `const retries = ${retries}`)
const ASK = ['ask', 'change client.js', '--apply', '--yes']

describe('patch propose', () => {
  it('prints a repaired diff and writes nothing, and patch apply takes that diff, secret and all', async () => {
    const project = new Project({'client.js': clientWith(TOKEN)})
    const {env} = await modelServer(
      fenced(text('--- client.js', '+++ client.js', '@@', '-const retries = 1', '+const retries = 5')),
    )
    const {code, stdout} = await project.run(['patch', 'propose', 'retry more in client.js'], {env})
    expect([code, project.read('client.js')]).to.eql([0, clientWith(TOKEN)])
    expect(stdout)
      .to.match(/^diff --git a\/client.js/)
      .and.include('[REDACTED:')
      .and.not.include(TOKEN)
    await apply(project, stdout)
    expect(project.read('client.js')).to.equal(clientWith(TOKEN, 5))
  })

  for (const [what, reply, code] of [
    ['holds no diff', 'I see nothing to change.', 'invalid_patch'],
    ['was cut off', {text: diffOf('f', 'a\n', 'b\n'), stop: 'max-tokens'}, 'limit_exceeded'],
    ['names a forbidden path', diffOf('.git/config', undefined, 'x\n'), 'path_refused'],
  ] as const) {
    it(`does not ask again after a reply that ${what}`, async () => {
      const {env, requests} = await modelServer(reply)
      const {error} = await new Project({f: 'a\n'}).json(['patch', 'propose', 'change f'], {env})
      expect([error.code, requests.length]).to.eql([code, 1])
    })
  }

  it('does not quote to the model a file that was never sent', async () => {
    const project = new Project({f: 'a\n', '.private/notes': 'for my eyes only\n'})
    const {env, requests} = await modelServer(diffOf('.private/notes', 'guess\n', 'x\n'))
    await project.json(['patch', 'propose', 'change f', '--tries', '2'], {env})
    expect(requests[1].raw).to.include('does not fit').and.not.include('my eyes')
  })
})

describe('ask --apply', () => {
  needsPrograms('bwrap')

  it('puts a secret back where the diff touches its line, once APPLY is typed', async () => {
    const project = new Project({'client.js': clientWith(TOKEN)})
    const {env, requests} = await modelServer((_, request) => {
      const seen = clientWith(/\[REDACTED:[0-9a-f]{12}\]/.exec(sentText(request))![0])
      return fenced(diffOf('client.js', seen, seen.replace('const token', 'export const token')))
    })
    const terminal = inTerminal(project, ASK.slice(0, -1), {env})
    await terminal.waitFor('Anything else cancels')
    terminal.type('APPLY\r')
    expect(await terminal.exited).to.equal(0)
    expect(project.read('client.js')).to.equal(`export ${clientWith(TOKEN)}`)
    expect(requests[0].raw + terminal.raw() + JSON.stringify(project.journals())).not.to.include(TOKEN)
  })

  it('sends a failed check back to the model', async () => {
    const project = new Project({'client.js': 'one\n'})
    const {env, requests} = await modelServer(
      ...['two\n', 'three\n'].map((after) => diffOf('client.js', 'one\n', after)),
    )
    const {code, result} = await project.json([...ASK, '--check', 'grep three client.js'], {env})
    expect([code, result.applied, project.read('client.js')]).to.eql([0, true, 'three\n'])
    expect(sentText(requests[1])).to.include('failed with status 1')
  })
})

describe("a secret's placeholder", () => {
  const OTHER = fakeSecret('github-personal-token', 'other')
  let gate: Awaited<ReturnType<typeof inProcess>>
  let own: string, others: string
  before(async () => {
    gate = await inProcess(
      new Project({'client.js': clientWith(TOKEN), 'other.js': clientWith(OTHER), 'plain.js': 'a\n'}),
    )
    ;[own, others] = [TOKEN, OTHER].map((token) => gate.context.outbound.redact(token).text)
  })

  for (const [what, diff] of Object.entries({
    'in another file': () => diffOf('plain.js', 'a\n', `${own}\n`),
    'in a new file': () => diffOf('new.js', undefined, clientWith(own)),
    'in another file of a diff that changes its own': () =>
      diffOf('client.js', clientWith(own), clientWith(own, 2)) + diffOf('plain.js', 'a\n', `${own}\n`),
    'in a copy of its file': () => text('diff --git a/client.js b/copy.js', 'copy from client.js', 'copy to copy.js'),
    "over another file's secret": () => diffOf('other.js', clientWith(others), clientWith(own)),
    'made up, over a secret': () => diffOf('client.js', clientWith(own), clientWith('[REDACTED:000000000000]')),
    'badly copied, over a secret': () => diffOf('client.js', clientWith(own), clientWith('<redacted>')),
    'where it would no longer be recognised': () => diffOf('client.js', clientWith(own), `show('x${own}x')\n`),
  })) {
    it(`is refused ${what}`, async () => {
      const {code, message} = await refusalOf(gate.plan({kind: 'diff', diff: diff()}))
      expect(code).to.equal('unrestorable_secret')
      expect(message).not.to.include(TOKEN)
    })
  }

  it('stands for the secret in the text that a conflict quotes', async () => {
    const {message} = await refusalOf(gate.plan({kind: 'diff', diff: diffOf('client.js', 'const token = 1\n', 'b\n')}))
    expect(message).to.include(own).and.not.include(TOKEN)
  })

  it('is restored in a key of many lines', async () => {
    const source = `const key = \`${fakeSecret('private-key')}\`\nuse(key)\n`
    const seen = gate.context.outbound.redact(source, 'key.js').text
    const {text} = await gate.placed('key.js', source, diffOf('key.js', seen, seen.replace('use(', 'sign(')))
    expect(text).to.equal(source.replace('use(', 'sign('))
  })
})
