import {type Command, lines} from '@terminal221b/contracts'
import type {HandoffInput, HandoffResult} from '@terminal221b/contracts/commands/handoff'
import {sessionToRead, type StoredJournal} from '@terminal221b/kit/journal'
import {handOff} from '../handoff/handoff.ts'
import {eventsOfKinds} from '../timeline/read.ts'

/** A scan or a recorded command that came after the conversation is not what the user wants to hand off. */
function isConversation({path}: StoredJournal): boolean {
  const [first] = eventsOfKinds(path, 'turn.started', 'model.requested', 'runtime.attached', 'session.forked')
  return first !== undefined
}

const command: Command<HandoffInput, HandoffResult> = {
  run: ({session, output}, context) => handOff(sessionToRead(session, context, isConversation), output, context),
  render: ({markdown, output}) => (output === undefined ? markdown : lines([`Wrote ${output}`])),
}

export default command
