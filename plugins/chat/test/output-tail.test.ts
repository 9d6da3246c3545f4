import {expect} from 'chai'
import {OutputTail} from '../src/tools/output-tail.ts'

const shownOf = (...pieces: string[]) =>
  new Promise<string[]>((resolve) => {
    const tail = new OutputTail((text) => text.replaceAll('hunter2', '[hidden]'), resolve)
    for (const piece of pieces) tail.add(piece)
  })

describe("a running command's output", () => {
  it('is its last five lines, without colour', async () => {
    expect(await shownOf('1\n2\n3\n\n4\r\n', '\x1b[31m5\x1b[0m\n6\n')).to.eql(['2', '3', '4', '5', '6'])
  })

  it('shows a progress bar as it last stood', async () => {
    expect(await shownOf('start\n10%\r20%\r30')).to.eql(['start', '20%'])
  })

  it('holds no secret, whole, in pieces or half written', async () => {
    expect(await shownOf('a hun', 'ter2\nb hunt')).to.eql(['a [hidden]'])
    expect(await shownOf(`hunter2${'x'.repeat(16 * 1024 - 9)}\nend\n`)).to.eql(['end'])
  })
})
