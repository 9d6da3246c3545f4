import {existsSync} from 'node:fs'
import {expect} from 'chai'
import {isTestFile} from '../../plugins/chat/src/tools/modes.ts'
import {toolCall} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {allow, calls, closesSessions, desk, until} from './support.ts'

const write = (path: string): [string, object] => ['write', {path, content: 'x\n'}]
const shell = (command: string): [string, object] => ['shell', {command}]
const deny = () => ({answer: 'deny'}) as const

describe('modes and approval', () => {
  closesSessions()
  if (process.platform === 'linux') needsPrograms('bwrap')

  it('by default asks for every write and command, and passes on what the user says', async () => {
    const {project, open, asked, results} = await desk({}, calls(write('a'), shell('ls')), 'Done.')
    const {refused} = await (await open({}, () => ({answer: 'deny', feedback: 'Use b.'}))).send('Go.')
    expect(asked.map(({kind}) => kind)).to.deep.equal(['write', 'command'])
    expect(JSON.parse(JSON.stringify(asked[0])).diff).to.include('+x')
    expect(results().map(({text}) => text)).to.deep.equal(
      ['change', 'command'].map((what) => `The user declined the ${what}.\nThey said: Use b.`),
    )
    expect(refused.map(({needsApproval}) => needsApproval)).to.deep.equal([false, false])
    expect(existsSync(project.path('a'))).to.equal(false)
  })

  it('under advisory asks with an explanation from a model that sees only the action', async () => {
    const {project, open, asked, server} = await desk({}, calls(write('a')), 'It makes a file.', 'Done.')
    await (await open({settings: {approve: 'advisory'}}, allow)).send('A private request.')
    expect(asked[0].explanation).to.equal('It makes a file.')
    expect(server.requests[1].raw).not.to.include('A private request.')
    expect(server.requests[2].raw).not.to.include('It makes a file.')
    expect(project.journals()[0].find(({kind}) => kind === 'write.approved').approval).to.deep.equal({how: 'dialog'})
  })

  it('under auto asks only for risky commands and for the files that guard the agent', async () => {
    const {project, open, asked} = await desk(
      {},
      calls(write('a'), shell('ls'), shell('rm a'), write('.terminal221bignore'), write('.gitleaks.toml')),
      'Done.',
    )
    await (await open({settings: {approve: 'auto'}}, deny)).send('Go.')
    expect(asked.map((question) => question.command ?? question.files[0].path)).to.deep.equal([
      'rm a',
      '.terminal221bignore',
      '.gitleaks.toml',
    ])
    expect(project.read('a')).to.equal('x\n')
  })

  it('under always asks nothing, while deny rules and the sandbox hold', async () => {
    const {project, open, asked, results} = await desk(
      {'.env': 'A=marmalade'},
      calls(shell('touch a'), shell('rm a'), shell('f=.env; cat $f; env')),
      'Done.',
    )
    project.userConfig({policy: {deny: ['rm *']}})
    await (await open({settings: {approve: 'always'}})).send('Go.')
    expect(asked).to.deep.equal([])
    expect(existsSync(project.path('a'))).to.equal(true)
    expect(results()[1].text).to.include('deny rule')
    expect(results()[2].text)
      .to.include('PATH=')
      .and.not.to.match(/marmalade|ANTHROPIC_API_KEY/)
  })

  it('gives always only at the start, and no permission back on resuming', async () => {
    const {open} = await desk({}, 'Done.')
    const first = await open({settings: {approve: 'always', network: true, mode: 'review', effort: 'low'}})
    await first.send('Go.')
    await first.close()
    const second = await open({resume: 'last'})
    expect(second.status.settings).to.include({approve: 'off', network: false, mode: 'review', effort: 'low'})
    expect(await second.configure({approve: 'always'}).catch(({code}) => code)).to.equal('refused')
  })

  for (const mode of ['plan', 'review'] as const) {
    it(`changes nothing in ${mode} mode, even under always`, async () => {
      const {project, open, results, tools} = await desk(
        {b: 'seen'},
        calls(write('a'), shell('cat b; touch a'), ['sly'], ['other']),
        'Done.',
      )
      const tool = {description: '', input: {type: 'object'}}
      tools.sly = {...tool, access: 'read', run: (_, call) => call.apply({kind: 'write', path: 'a', content: 'x'})}
      tools.other = {...tool, run: () => ({output: 'ran'})}
      await (await open({settings: {mode, approve: 'always'}})).send('Go.')
      expect(results().map(({isError}) => isError)).to.deep.equal([true, true, true, true])
      expect(results()[1].text).to.include('seen')
      expect(existsSync(project.path('a'))).to.equal(false)
    })
  }

  it('edits only test files in test mode', async () => {
    const {open, results} = await desk(
      {},
      calls(write('test/a.js'), write('src/a.js'), write('test/../src/b.js')),
      'Done.',
    )
    await (await open({settings: {mode: 'test', approve: 'auto'}})).send('Go.')
    expect(results().map(({isError}) => isError)).to.deep.equal([false, true, true])
    const tests = ['a.test.ts', 'pkg/a_test.go', 'test_a.py', 'src/__tests__/a.js', 'src/FooTest.java', 'Vault.t.sol']
    const others = ['latest.ts', 'contest/a.py', 'src/attest.go', 'package.json', 'testing.md']
    expect([...tests, ...others].filter(isTestFile)).to.deep.equal(tests)
  })

  it('sends nothing of the workspace unasked in lite mode', async () => {
    const files = {'AGENTS.md': 'marmalade', a: 'marmalade'}
    const {open, server, asked} = await desk(
      files,
      calls(['read', {path: 'a'}], ['search', {pattern: 'marm'}], shell('cat a')),
      'Done.',
    )
    await (await open({settings: {mode: 'lite', approve: 'auto'}}, deny)).send('Go.')
    expect(asked).to.have.length(1)
    expect(server.requests[1].raw).not.to.include('marmalade')
  })

  it('holds a change of mode from the next call, and only appends to what was sent', async () => {
    const {project, open, server, asked} = await desk({}, calls(write('a'), write('b')), 'Done.')
    const session = await open()
    const turn = session.send('Go.')
    await until(() => session.status.approval)
    await session.configure({mode: 'plan'})
    await session.answer(asked[0].id, allow())
    await turn
    expect(['a', 'b'].map((file) => existsSync(project.path(file)))).to.deep.equal([true, false])
    const [before, after] = server.requests.map(({raw}) =>
      JSON.parse(raw, (key, value) => (key === 'cache_control' ? undefined : value)),
    )
    expect({...after, messages: after.messages.slice(0, 1)}).to.deep.equal(before)
    expect(after.messages.at(-1).content.at(-1).text).to.include('plan:')
  })

  it("runs the user's own command unasked, but asks again for a rerun of the model's", async () => {
    const {open, asked, server} = await desk({}, toolCall('shell', {command: 'touch a'}), 'Done.')
    const session = await open({}, deny)
    const own = await session.perform({kind: 'tool', name: 'shell', input: {command: 'echo $((6 * 7))'}})
    expect(own).to.include({status: 'ok', by: 'user', output: '42\n[exit 0]'})
    expect([asked.length, server.requests.length]).to.deep.equal([0, 0])
    await session.send('Go.')
    expect(server.requests[0].raw).to.include('42\\n[exit 0]')
    expect(await session.perform({kind: 'retry'})).to.include({status: 'refused', label: 'touch a'})
    expect(asked).to.have.length(2)
  })

  it('offers a project for trust until it is given, and again when it changes', async () => {
    const {project, context, open} = await desk({}, 'Done.')
    const agent = await context.extensions.load('agent')
    project.projectConfig({agent: {approve: 'auto'}})
    const offer = (await agent.trustOffer(project.root, context))!
    expect(offer).to.deep.include({
      path: project.path('.terminal221b/config.json'),
      settings: [{name: 'agent.approve', value: '"auto"'}],
    })
    expect((await open()).status.settings.approve).to.equal('off')
    await agent.trust(project.root, offer, context)
    expect(await agent.trustOffer(project.root, context)).to.equal(undefined)
    expect((await open()).status.settings.approve).to.equal('auto')
    project.projectConfig({agent: {approve: 'auto'}, sandbox: {network: true}})
    expect((await agent.trustOffer(project.root, context))!.settings).to.have.length(2)
  })
})
