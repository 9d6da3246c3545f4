import {CliError} from '@terminal221b/contracts'
import {expect} from 'chai'
import {Turn} from '../src/loop/turn.ts'
import {Conversation} from '../src/session/conversation.ts'

const USAGE = {inputTokens: 10, outputTokens: 2}
const call = (name, id = name) => ({type: 'tool-call', id, name, input: {}})

/** The loop with nothing real around it. A reply is a text, a list of calls or an error. Tools named read… only read. */
function scripted(replies, {run = async (name) => `${name} ran`, size = 100_000, ...given} = {}) {
  const conversation = new Conversation()
  const listeners = new Set([(event) => conversation.add(event)])
  const events = []
  const requests = []
  const stop = new AbortController()
  const journal = {
    append(event) {
      events.push(event)
      for (const listener of listeners) listener(event)
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => listeners.delete(listener)
    },
  }
  async function send(request) {
    requests.push(request)
    const reply = request.purpose === 'compaction' ? 'the gist' : replies.shift()
    if (reply instanceof Error) throw reply
    const text = typeof reply === 'string' ? reply : ''
    const message = {role: 'assistant', content: text ? [{type: 'text', text}] : reply}
    const stopReason = text ? 'end' : 'tool-use'
    journal.append({kind: 'model.replied', purpose: request.purpose, message, stopReason, usage: USAGE})
    return {message, text, stopReason, usage: USAGE}
  }
  const tools = {
    specs: [],
    isReadOnly: (name) => name.startsWith('read'),
    prepare: ({id: callId, name, input}) => ({
      use: {callId, name, input, label: '', by: 'model'},
      run: async () => ({
        finished: {kind: 'tool.finished', callId, name, status: 'ok', output: await run(name)},
        paths: [name],
      }),
    }),
  }
  const window = {items: () => conversation.items, tokens: () => conversation.tokens(0), size: () => size, measure() {}}
  const loop = {system: 'system', send, tools, journal, window, hooks: [], maxSteps: 10, autoCompact: true, ...given}
  let turn = 0
  return {
    ...{events, requests, journal, stop},
    take: (prompt = 'go') => new Turn(loop, stop.signal).run({turn: ++turn, prompt}),
    steps: () => events.map(({kind, name}) => (name ? `${kind} ${name}` : kind)),
  }
}

describe('the loop', () => {
  it('asks until the model makes no call, and sends each result back', async () => {
    const {take, steps, requests} = scripted([[call('shell')], 'Done.'])
    expect(await take()).to.deep.include({ended: 'done', text: 'Done.', refused: []})
    expect(steps()).to.deep.equal([
      ...['turn.started', 'model.replied', 'tool.started shell', 'tool.finished shell'],
      ...['model.replied', 'turn.finished'],
    ])
    expect(requests[1].messages.at(-1).content).to.deep.equal([
      {type: 'tool-result', callId: 'shell', text: 'shell ran', isError: false},
    ])
  })

  it('runs neighbouring reads together and anything else alone, with results in the order of the calls', async () => {
    let endFirst
    const run = async (name) => {
      if (name === 'read1') await new Promise((resolve) => (endFirst = resolve))
      if (name === 'read2') endFirst()
      return name
    }
    const {take, steps} = scripted([['read1', 'read2', 'edit', 'read3'].map((name) => call(name)), 'Done.'], {run})
    await take()
    expect(steps().filter((step) => step.startsWith('tool.'))).to.deep.equal([
      ...['tool.started read1', 'tool.started read2', 'tool.finished read1', 'tool.finished read2'],
      ...['tool.started edit', 'tool.finished edit', 'tool.started read3', 'tool.finished read3'],
    ])
  })

  it('starts no call after an interruption, and leaves none without a result', async () => {
    const script = scripted([[call('edit'), call('shell')]], {run: async () => (script.stop.abort(), 'edited')})
    expect((await script.take()).ended).to.equal('interrupted')
    expect(script.steps()).not.to.include('tool.started shell')
    const results = script.events.filter(({kind}) => kind === 'tool.finished')
    expect(results.map(({status}) => status)).to.deep.equal(['ok', 'interrupted'])
  })

  it('stops at its budget of steps, and at the same call with the same result four times', async () => {
    const endless = () => Array.from({length: 10}, (_, index) => [call('shell', `id${index}`)])
    expect((await scripted(endless(), {maxSteps: 2}).take()).error.message).to.include('budget of 2 steps')
    const stuck = scripted(endless())
    expect((await stuck.take()).error.message).to.include('same call 4 times')
    expect(stuck.requests).to.have.length(4)
    let count = 0
    const polling = scripted([...endless().slice(4), 'Done.'], {run: async () => `${++count}%`})
    expect((await polling.take()).ended).to.equal('done')
  })

  it('ends a turn whose request fails with a result, and not an exception', async () => {
    const {take, events} = scripted([new CliError('provider_error', 'Down.')])
    expect(await take()).to.nested.include({ended: 'failed', 'error.message': 'Down.'})
    expect(events.at(-1)).to.include({kind: 'turn.finished', ended: 'failed'})
  })

  describe('hooks', () => {
    it('are called at each point of a turn, in order', async () => {
      const points = []
      const hook = new Proxy({}, {get: (_, name) => (value) => void points.push(name === 'onActivity' ? value : name)})
      await scripted([[call('shell')], 'Done.'], {hooks: [hook]}).take()
      const request = ['beforeAction', 'beforeRequest', 'model']
      expect(points.filter((name) => name !== 'totalsOf')).to.deep.equal([
        ...['beforeTurn', 'afterPrompt', ...request, 'tools', 'beforeAction', 'afterCalls'],
        ...[...request, 'shouldContinue'],
      ])
    })

    it('can keep a turn from starting', async () => {
      const {take, events} = scripted(['Done.'], {hooks: [{beforeTurn: () => Promise.reject(new Error('No.'))}]})
      expect(await take().catch(({message}) => message)).to.equal('No.')
      expect(events).to.deep.equal([])
    })

    it('can tell the model more after it has finished', async () => {
      const waiting = []
      let isLate = true
      const hook = {
        beforeRequest() {
          for (const text of waiting.splice(0))
            script.journal.append({kind: 'context.added', source: 'message', name: 'user', text})
        },
        shouldContinue: () => isLate && ((isLate = false), waiting.push('And the tests.') > 0),
      }
      const script = scripted(['Done.', 'Those too.'], {hooks: [hook]})
      expect((await script.take()).text).to.equal('Those too.')
      expect(script.requests[1].messages.at(-1).content[0].text).to.include('And the tests.')
    })

    it("can add work of their own to the turn's totals", async () => {
      const refusal = {tool: 'shell', label: 'rm', reason: 'No.', needsApproval: true}
      const totalsOf = ({kind}) => (kind === 'tool.finished' ? {usage: USAGE, refused: [refusal]} : undefined)
      const {usage, refused} = await scripted([[call('other')], 'Done.'], {hooks: [{totalsOf}]}).take()
      expect([usage.inputTokens, usage.outputTokens, refused]).to.deep.equal([30, 6, [refusal]])
    })
  })

  describe('compaction', () => {
    const long = 'word '.repeat(800)
    const texts = ({messages}) => messages.map(({content}) => content[0].text)

    it('summarises the older turns when the window is nearly full, and keeps the new prompt whole', async () => {
      const {take, requests} = scripted([long, 'Done.'], {size: 1000})
      await take('first')
      await take('second')
      expect(texts(requests.at(-1))).to.deep.equal([
        '<summary of="the conversation so far">\nthe gist\n</summary>',
        'second',
      ])
    })

    it('summarises and asks once more when the provider says that the conversation does not fit', async () => {
      const full = new CliError('limit_exceeded', 'Too long.')
      const {take, requests} = scripted([long, full, 'Done.'])
      await take()
      expect((await take()).ended).to.equal('done')
      expect(requests.map(({purpose}) => purpose)).to.deep.equal(['turn', 'turn', 'compaction', 'turn'])
    })

    it('does neither if it is turned off', async () => {
      const {take, steps} = scripted([long, new CliError('limit_exceeded', 'Too long.')], {
        size: 1000,
        autoCompact: false,
      })
      await take()
      expect((await take()).error.code).to.equal('limit_exceeded')
      expect(steps()).not.to.include('session.compacted')
    })
  })
})
