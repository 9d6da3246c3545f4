import {execFileSync} from 'node:child_process'
import {once} from 'node:events'
import {existsSync} from 'node:fs'
import {createServer} from 'node:http'
import {setTimeout} from 'node:timers/promises'
import {expect} from 'chai'
import {commandEvents} from '../gate/support.ts'
import {Project} from '../support/cli.ts'
import {toolCall} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {closeAll, KEY, openChat} from './support.ts'

const OFFER = 'Let edits and sandboxed commands go ahead?'
const shell = (command: string, more = {}) => toolCall('shell', {command, ...more})

/** An npm registry with one package. */
async function registry() {
  const source = new Project({
    'package/package.json': '{"name":"double","version":"1.0.0"}',
    'package/index.js': 'module.exports = (n) => n * 2',
  })
  const tarball = execFileSync('tar', ['cz', 'package'], {cwd: source.root})
  const server = createServer(({url, headers}, response) => {
    const version = {name: 'double', version: '1.0.0', dist: {tarball: `http://${headers.host}/double.tgz`}}
    const listing = {name: 'double', 'dist-tags': {latest: '1.0.0'}, versions: {'1.0.0': version}}
    response.setHeader('content-type', 'application/json')
    response.end(url!.endsWith('.tgz') ? tarball : JSON.stringify(listing))
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `127.0.0.1:${server.address().port}`
}

describe('--approve sandbox in chat', () => {
  needsPrograms('bwrap', 'npm')
  afterEach(closeAll)

  it('fixes a bug, adds a dependency, runs the tests and commits, with one approval', async () => {
    const host = await registry()
    const project = new Project({
      '.gitignore': 'node_modules\n',
      'package.json': '{"name":"app","scripts":{"test":"node test.js"}}',
      'twice.js': 'module.exports = (n) => n + 2\n',
      'test.js': "require('assert').equal(require('./twice')(5), 10)\n",
    }).commit()
    project.write({'.gitconfig': '[user]\nname = Test\nemail = test@example.com\n'}, project.home)
    const replies = [
      shell('node test.js'),
      toolCall('edit', {path: 'twice.js', old: '(n) => n + 2', new: "require('double')"}),
      shell(`npm install double --no-audit --no-update-notifier --registry http://${host}/`, {
        hosts: [host],
        reason: 'To install double',
      }),
      shell('npm test'),
      shell('git add -A && git commit -m "Fix twice"'),
      'Committed.',
    ]
    const chat = await openChat(replies, {project, args: ['chat', '--approve', 'sandbox', 'fix it']})
    await chat.sees(/Reach 127[^]*own loopback[^]*To install double[^]*\$ npm install double[^]*Enter chooses/)
    chat.type('2')
    await chat.waitFor('Committed.')
    const events = commandEvents(project)
    expect(events.flatMap(({approvedBy}) => approvedBy ?? [])).to.eql(['sandbox', 'prompt', 'sandbox', 'sandbox'])
    expect(events.flatMap(({status}) => status ?? [])).to.eql([1, 0, 0, 0])
    expect(project.git('show', '--format=%s', '--name-only')).to.equal(
      'Fix twice\n\npackage-lock.json\npackage.json\ntwice.js\n',
    )
    expect(project.git('status', '--short')).to.equal('')
  })

  it('is offered in a project’s first chat, and remembered for chats alone', async () => {
    const first = await openChat([], {ready: OFFER})
    await first.until(
      async () => (first.type(KEY.down), await setTimeout(50), (await first.screen()).includes('❯ Let them')),
    )
    first.type('\r')
    await first.sees(/go ahead in this project\. [^]*auto in sandbox/)
    const {project} = first
    const second = await openChat([shell('touch a'), 'Made.', shell('touch b'), 'Refused.'], {
      project,
      args: ['chat', 'go'],
      ready: 'Made.',
    })
    expect(await second.screen()).not.to.include(OFFER)
    expect((await project.run(['run', 'go'], {env: second.server.env})).code).to.equal(1)
    expect(['a', 'b'].map((file) => existsSync(project.path(file)))).to.eql([true, false])
  })

  it('gives way to typing, comes back in the first dialog, and is reached by Shift+Tab', async () => {
    const chat = await openChat([shell('touch a'), shell('touch b'), 'Made.'], {ready: OFFER})
    chat.type('go\r')
    await chat.sees(/5 {3}Allow, and let edits[^]*Enter chooses/)
    chat.type('5')
    await chat.sees(/Made\.[^]*standard · auto in sandbox/)
    for (const next of [
      'plan · auto in sandbox',
      'standard · sandbox on',
      'standard · auto-approve',
      'standard · auto in sandbox',
    ]) {
      chat.type(KEY.shiftTab)
      await chat.sees(next)
    }
  })
})
