import {basename} from 'node:path'
import {type Agent, lines, oneLine, type RunContext, styled} from '@terminal221b/contracts'
import type {Display} from '../display.tsx'
import {type Row, wrapped} from '../text/rows.ts'
import {question, type TypeAhead} from './question.tsx'

/** Keys typed while the program was starting are not an answer. */
const NO_TYPE_AHEAD: TypeAhead = {draft: '', typedAt: -Infinity, press() {}}

/** Asks about a project's own settings and skills, if it has any that wait for trust. */
export async function offerTrust(
  workspace: string,
  agent: Agent,
  display: Display,
  context: RunContext,
): Promise<void> {
  const offer = await agent.trustOffer(workspace, context)
  if (!offer) return
  const {settings, skills} = offer
  const what = [settings.length > 0 && 'settings', skills.length > 0 && 'skills'].filter(Boolean).join(' and ')
  const text = lines([
    styled('bold', oneLine(offer.path)),
    '',
    ...settings.map(({name, value}) => [styled('cyan', oneLine(name)), ' = ', oneLine(value)]),
    ...skills.map((folder) => [styled('cyan', 'skill '), oneLine(settings.length > 0 ? folder : basename(folder))]),
    '',
    ...(settings.length > 0
      ? [styled('dim', 'Settings like these can redirect your code and keys, or allow commands.')]
      : []),
    ...(skills.length > 0 ? [styled('dim', 'A skill is instructions that the model will follow.')] : []),
    styled('dim', 'Trust ends when any of it changes. Everything else works without it.'),
  ])
  const details = (width: number): Row[] => wrapped(text, width)
  const answers = [
    {value: false, label: 'Go on without them'},
    {value: true, label: `Trust these ${what}`},
  ]
  if (await display.ask(question({title: `Trust this project’s ${what}?`, details, answers, typeAhead: NO_TYPE_AHEAD})))
    await agent.trust(workspace, offer, context)
}
