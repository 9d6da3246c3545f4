import {sep} from 'node:path'
import {CliError, type PathLimits, type Preview, type Proposal, type RunContext} from '@terminal221b/contracts'
import {LocalWorkspace} from '@terminal221b/kit/workspace'
import {Draft} from '../plan/draft.ts'
import {GuardedFiles} from '../plan/guarded-files.ts'
import {slotsOf} from '../plan/plan.ts'
import {planProposal} from '../plan/plan-proposal.ts'
import {writeUpdates} from '../store/write-files.ts'
import {describePlan} from './candidate.ts'
import {openDraft, refusing} from './gate.ts'

export async function previewProposal(proposal: Proposal, limits: PathLimits, context: RunContext): Promise<Preview> {
  const plan = await planProposal(proposal, openDraft(limits, context), context)
  return (await describePlan(plan, context)).preview
}

export async function stageProposal(
  proposal: Proposal,
  target: PathLimits & {readonly root: string},
  context: RunContext,
): Promise<Preview> {
  const copy = new LocalWorkspace(target.root, context.signal)
  if ((context.workspace.root + sep).startsWith(copy.root + sep)) {
    throw new CliError('refused', `${copy.root} is not a throw-away copy, so a change to it needs approval.`)
  }
  const draft = new Draft(new GuardedFiles(copy, context.directories, target))
  const plan = await refusing(() => planProposal(proposal, draft, context), context)
  const {preview} = await describePlan(plan, context)
  context.journal.append({kind: 'write.staged', root: copy.root, files: preview.files})
  writeUpdates(copy.root, 'stage', slotsOf(plan.changes))
  return preview
}
