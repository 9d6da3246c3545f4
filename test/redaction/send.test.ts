import assert from 'node:assert/strict'
import type {ModelRequest} from '@terminal221b/contracts'
import {closesSessions, desk} from '../agent/support.ts'
import {fakeSecret} from '../support/fake-secrets.ts'
import {assertHeldBack, databaseYml, password} from './support.ts'

const user = (...content: object[]) => ({role: 'user', content})
const text = (words: string) => ({type: 'text', text: words})
const file = (path: string, words: string) => ({type: 'file', path, bytes: 1, digest: 'sha256:0', text: words})
const tool = (fields: object) => ({
  tools: [{name: 'look', description: 'Looks.', inputSchema: {type: 'object'}, ...fields}],
})
const called = ({id = 'call', output = 'Done.', ...fields}: Record<string, unknown>) => ({
  messages: [
    user(text('Go.')),
    {role: 'assistant', content: [{type: 'tool-call', id, name: 'look', input: {}, ...fields}]},
    user({type: 'tool-result', callId: id, text: output}),
  ],
})

/** Each puts a value, as it is, into one part of a request. */
const PARTS: Record<string, (value: string) => object> = {
  'the system prompt': (value) => ({system: `Use ${value} here.`}),
  "a user's text": (value) => ({messages: [user(text(`Use ${value} here.`))]}),
  "an assistant's text": (value) => ({
    messages: [user(text('Go.')), {role: 'assistant', content: [text(value)]}, user(text('Again.'))],
  }),
  "a file's text": (value) => ({messages: [user(file('notes.txt', value))]}),
  "a file's path": (value) => ({messages: [user(file(`notes/${value}`, 'Plain.'))]}),
  "a tool's name": (name) => tool({name}),
  "a tool's description": (description) => tool({description}),
  "a value in a tool's schema": (value) => tool({inputSchema: {type: 'object', default: {a: [value]}}}),
  "a key in a tool's schema": (value) => tool({inputSchema: {type: 'object', properties: {[value]: {}}}}),
  "a call's id": (id) => called({id}),
  "a call's name": (name) => called({name}),
  "a value in a call's input": (value) => called({input: {a: [{b: value}]}}),
  "a key in a call's input": (value) => called({input: {a: {[value]: true}}}),
  "a call's result": (output) => called({output}),
}

describe('the outbound gate, given raw text', () => {
  closesSessions()

  async function assertSentWithout(value: string, parts: object, files = {}) {
    const {context, server, project} = await desk(files, 'Noted.')
    await context.outbound.send({system: 'Answer.', messages: [user(text('Go.'))], ...parts} as ModelRequest)
    const sent = JSON.stringify(server.requests)
    // The provider's adapter turns an id that it cannot send into a digest.
    assert.match(sent, /REDACTED|call_[\da-f]{24}/)
    assertHeldBack([value], sent, 'sent')
    assertHeldBack([value], project.storedText(), 'stored')
  }

  for (const [part, holding] of Object.entries(PARTS)) {
    it(`holds back a token, and a password that only the workspace gives away, in ${part}`, async () => {
      const token = fakeSecret('github-personal-token', part)
      await assertSentWithout(token, holding(token))
      await assertSentWithout(password(part), holding(password(part)), {'db.yml': databaseYml(password(part))})
    })
  }

  it("holds back a token in the model's name", async () => {
    const token = fakeSecret('github-personal-token')
    await assertSentWithout(token, {model: `anthropic:${token}`})
  })

  it('holds back a password that only the name of its field gives away', () =>
    assertSentWithout(password(1), called({input: {login: {password: password(1)}}})))

  it('holds back in each part what another part gives away', async () => {
    const value = password(2)
    await assertSentWithout(value, {system: value, messages: [user(file('db.yml', databaseYml(value)))]})
    await assertSentWithout(value, {system: `password = "${value}"`, messages: [user(text(value))]})
  })

  it('gives a service a payload with no secret in its keys or values', async () => {
    const [token, known, named] = [fakeSecret('github-personal-token'), password(3), password(4)]
    const {context, project} = await desk({'db.yml': databaseYml(known)})
    const payload = {[token]: [{[known]: token}], note: `${known} ${named}`, password: named}
    const request = {service: 'test', endpoint: 'http://127.0.0.1', callId: 'call', payload}
    const delivered = await context.outbound.exchange(request, async (copy) => JSON.stringify(copy))
    assertHeldBack([token, known, named], delivered + project.storedText(), 'delivered or stored')
  })
})
