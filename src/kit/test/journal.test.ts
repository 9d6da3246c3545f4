import {readFileSync, statSync} from 'node:fs'
import {dirname} from 'node:path'
import {expect} from 'chai'
import {scratchFolder} from '../../../test/support/cli.ts'
import {journalPath} from '../src/private/journal/location.ts'
import {parseJournal} from '../src/private/journal/reader.ts'
import {JournalWriter} from '../src/private/journal/writer.ts'

function written() {
  const stateFolder = scratchFolder()
  const run = {command: 'ask', workspace: '/project', productVersion: '1.0.0'}
  const journal = new JournalWriter({stateFolder, run, redact: (text) => text.replaceAll('hunter2', '[held]')})
  journal.append({kind: 'write.refused', error: {code: 'refused', message: 'saw hunter2', suggestions: []}})
  journal.append({kind: 'from.a.later.release'})
  journal.close({kind: 'run.finished', exitCode: 0})
  const path = journalPath(stateFolder, journal.sessionId)
  return {path, text: readFileSync(path, 'utf8')}
}

const parse = (text: string) => parseJournal(Buffer.from(text))

describe('the journal', () => {
  it('is private, redacted and chained, and a reader skips kinds that it does not know', () => {
    const {path, text} = written()
    expect([statSync(path).mode & 0o777, statSync(dirname(path)).mode & 0o777]).to.deep.equal([0o600, 0o700])
    expect(text).to.include('saw [held]')
    const {events, brokenLines, torn} = parse(text)
    expect(events.map(({seq}) => seq)).to.deep.equal([0, 1, 3])
    expect({brokenLines, torn}).to.deep.equal({brokenLines: [], torn: false})
  })

  it('shows an edit and a gap', () => {
    const {text} = written()
    expect(parse(text.replace('saw', 'hid')).brokenLines).to.deep.equal([3])
    expect(parse(text.split('\n').toSpliced(1, 1).join('\n')).brokenLines).to.deep.equal([2])
  })

  it('loses only a torn last line', () => {
    const {events, brokenLines, torn} = parse(written().text.slice(0, -20))
    expect({count: events.length, brokenLines, torn}).to.deep.equal({count: 2, brokenLines: [], torn: true})
  })
})
