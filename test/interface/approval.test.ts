import {existsSync} from 'node:fs'
import {expect} from 'chai'
import {Project} from '../support/cli.ts'
import {toolCall, toolResults} from '../support/model-server.ts'
import {needsPrograms} from '../support/programs.ts'
import {closeAll, ctrl, heldReply, KEY, openChat} from './support.ts'

const write = (content = 'new\n') => toolCall('write', {path: 'a.txt', content})
const READY = 'Enter chooses'

describe('approval in chat', () => {
  afterEach(closeAll)

  it('shows the change, and applies it on Down and Enter', async () => {
    const chat = await openChat([write(), 'Written.'])
    chat.type('go\r')
    await chat.sees(/a\.txt[^]*\+new[^]*❯ Deny[^]*Enter chooses/)
    expect(existsSync(chat.project.path('a.txt'))).to.equal(false)
    await chat.send(KEY.down, 'Written.')
    expect(chat.project.read('a.txt')).to.equal('new\n')
    expect(await chat.screen()).to.match(/✓ write a\.txt.*\n +1 \+ new/)
  })

  it('cannot be answered by typing that was meant for the composer', async () => {
    const held = heldReply()
    const chat = await openChat([held.reply, 'Understood.'])
    chat.type('go\r')
    const stream = await held.stream
    chat.type('and also')
    await chat.sees('› and also')
    stream.call({name: 'write', input: {path: 'a.txt', content: 'new\n'}}).end()
    await chat.sees('❯ Deny')
    chat.type(` y a 1 2 yes${KEY.down}\r`)
    await chat.sees(/❯ Deny\n[^]*Draft kept › and also y a 1 2 yes\n.*Enter chooses/)
    chat.type('2')
    await chat.sees(/Draft kept › and also y a 1 2 yes2\n.*Enter chooses/)
    chat.type('\r')
    await chat.sees(/Understood\.[^]*─\n› and also y a 1 2 yes/)
    expect(existsSync(chat.project.path('a.txt'))).to.equal(false)
  })

  it('passes on a reason for denying, and stops the turn on Esc', async () => {
    const chat = await openChat([write(), write('other\n')])
    chat.type('go\r')
    await chat.sees(READY)
    chat.type(`${KEY.down}${KEY.down}\r`)
    await chat.sees('What should it do instead?')
    chat.type('use b.txt\r')
    await chat.sees(/\+other[^]*Enter chooses/)
    expect(toolResults(chat.server.requests[1])[0].text).to.include('use b.txt')
    chat.type(KEY.escape)
    await chat.sees(/Interrupted\.[^]*Ask, or type/)
    expect(existsSync(chat.project.path('a.txt'))).to.equal(false)
  })

  it('pages a long change, and takes no answer in a window too small to show it', async () => {
    const chat = await openChat([write(Array.from({length: 60}, (_, line) => `line ${line}\n`).join('')), 'Written.'])
    chat.type('go\r')
    await chat.sees(/Rows 1–\d+ of 62[^]*Enter chooses/)
    chat.type(KEY.pageDown.repeat(9))
    await chat.sees('+line 59')
    chat.resize(20, 5)
    await chat.sees('Window too small')
    chat.type(`${KEY.down}\r${ctrl('c')}`)
    await chat.until(() => chat.project.storedText().includes('"turn.finished"'))
    expect(existsSync(chat.project.path('a.txt'))).to.equal(false)
  })

  it('offers a project’s settings for trust, by their path, and goes on without them by default', async () => {
    const project = new Project().projectConfig({model: 'anthropic:from-project'})
    const declined = await openChat([], {project, columns: 120, ready: READY})
    expect(await declined.screen())
      .to.include(project.path('.terminal221b/config.json'))
      .and.include('from-project')
    declined.type('\r')
    await declined.sees(/not trusted[^]*claude.* · standard/)
    const accepted = await openChat([], {project, ready: READY})
    accepted.type(`${KEY.down}\r`)
    await accepted.sees('from-project · standard')
  })

  describe('of commands', () => {
    needsPrograms('bwrap')

    it('shows the exact command, and asks nothing about the user’s own', async () => {
      const chat = await openChat([toolCall('shell', {command: 'touch made\necho \x1b[2Kdo\u200bne'}), 'Ran.'])
      await chat.send('!echo mine$((1+1))', '│ mine2')
      chat.type('go\r')
      await chat.sees(/\$ touch made\n {2}> echo \\x1b\[2Kdo\\u\{200b\}ne[^]*in the sandbox[^]*Enter chooses/)
      await chat.send(KEY.down, 'Ran.')
      expect(existsSync(chat.project.path('made'))).to.equal(true)
    })
  })
})
