import {type Command, counted, lines} from '@terminal221b/contracts'
import type {HistoryPruneInput, HistoryPruneResult} from '@terminal221b/contracts/commands/history-prune'
import {formatBytes, localTime} from '@terminal221b/kit/text'
import {prune} from '../history/prune.ts'

const command: Command<HistoryPruneInput, HistoryPruneResult> = {
  run: prune,
  render({status, before, sessions}) {
    const size = formatBytes(sessions.reduce((sum, {bytes}) => sum + bytes, 0))
    const amount = `${counted(sessions.length, 'session')} (${size})`
    const endings = {
      pruned: `Deleted ${amount}.`,
      previewed: `${amount} would be deleted.`,
      unchanged: `There is nothing to delete from before ${localTime(before).slice(0, 16)}.`,
      declined: 'Cancelled. Nothing was deleted.',
      unapproved: 'Nothing was deleted: there is no terminal to type APPLY at. Pass --yes to approve.',
    }
    return lines([endings[status]])
  },
  outcome: ({status}) => (status === 'declined' || status === 'unapproved' ? 'refused' : 'done'),
}

export default command
