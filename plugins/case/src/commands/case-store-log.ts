import {type Command, lines} from '@terminal221b/contracts'
import type {CaseStoreLogInput, CaseStoreLogResult} from '@terminal221b/contracts/commands/case-store-log'
import type {CaseTransition} from '@terminal221b/contracts/records/case-transition'
import {table} from '@terminal221b/kit/terminal'
import {withoutFraction} from '../bundle/time.ts'
import {openStore} from '../store/layout.ts'
import {Ledger, sealIn} from '../store/ledger.ts'
import {headOf} from '../store/log.ts'
import {readManifest} from '../store/manifest.ts'

function row({at, action, detail, entry, revision, bundleDigest}: CaseTransition): string[] {
  const parts = [entry && `${entry}@${revision}`, bundleDigest, sealIn(detail) ? 'sealed' : detail]
  const about = parts.filter(Boolean).join(' ')
  return [withoutFraction(at), action, about.replace(/(sha256:[0-9a-f]{12})[0-9a-f]{52}/g, '$1')]
}

export default {
  run(input, context) {
    const {entry, limit = Infinity} = input
    const store = openStore(input, context)
    readManifest(store.root)
    const ledger = new Ledger(store)
    if (entry !== undefined) ledger.find(entry)
    const all = ledger.lines.flatMap(({transition}) => transition ?? [])
    if (all.length < ledger.lines.length)
      context.terminal.warn('Some lines cannot be read. See: terminal221b case store verify')
    return {
      transitions: all.filter((line) => entry === undefined || line.entry === entry).slice(-limit),
      head: headOf(ledger.lines),
    }
  },
  render: ({transitions, head}) => [
    table(['TIME', 'ACTION', 'DETAIL'], transitions.map(row)),
    lines(['', `Log head  ${head ?? 'none'}`]),
  ],
} satisfies Command<CaseStoreLogInput, CaseStoreLogResult>
