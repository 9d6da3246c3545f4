import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Project} from '../support/cli.ts'
import {inTerminal} from '../support/pty.ts'

const KEY = ['typed', 'for', 'a', 'test', 'only'].join('-')

describe('setup', () => {
  it('guides a new user at a terminal, and offers their choices when run again', async () => {
    const project = new Project()
    const first = inTerminal(project, ['setup'], {env: {SHELL: '/bin/bash'}})
    const dialogue = [
      ['Which provider?', 'opnai'],
      ['one of those', 'openai'],
      ['log in?', ''],
      ['API key', KEY],
      ['Which model?', 'gpt-x'],
      ['[bash]', ''],
    ]
    for (const [question, answer] of dialogue) {
      await first.waitFor(question)
      first.type(`${answer}\r`)
    }
    expect(await first.exited).to.equal(0)
    expect(await first.screen())
      .to.include('Model: openai:gpt-x')
      .and.not.include(KEY)
    expect(readFileSync(join(project.home, '.bashrc'), 'utf8')).to.include('terminal221b')

    const again = inTerminal(project, ['setup', '--completions', 'none'])
    for (const question of ['[openai]', 'Replace it?', '[gpt-x]']) {
      await again.waitFor(question)
      again.type('\r')
    }
    expect(await again.waitFor('Next:')).to.match(/Model: openai:gpt-x\n/)
  })
})
