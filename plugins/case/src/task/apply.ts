import {existsSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, type RunContext} from '@terminal221b/contracts'
import type {CaseTaskApplyInput, CaseTaskApplyResult} from '@terminal221b/contracts/commands/case-task-apply'
import type {ApprovalRecord} from '@terminal221b/contracts/records/case-bundle'
import {digestOf} from '@terminal221b/kit/digest'
import {readInputFile} from '@terminal221b/kit/files'
import {eventsIn, listJournals} from '@terminal221b/kit/journal'
import {decodeText, MB} from '@terminal221b/kit/text'
import {readRecord} from '../bundle/parse.ts'
import {explainSignature, signatureStatus} from '../signing/attestation.ts'
import {fingerprintOf} from '../signing/keys.ts'
import {readKeyRing, storeRoot} from '../store/manifest.ts'
import {checkWritablePaths, type Contract, limitsOf, placesOf, requireGitHeader} from './contract.ts'

const EFFECT = 'apply task diff to workspace'
const MAX_DIFF_BYTES = 16 * MB

function refusal({approvalId}: ApprovalRecord, why: string, ...advice: string[]): CliError {
  return new CliError('refused', `Approval ${JSON.stringify(approvalId)} ${why}. Nothing was written.`, advice)
}

function requireDecision(approval: ApprovalRecord, contract: Contract): void {
  const {taskId, effect, decision} = approval
  if (taskId !== contract.taskId)
    throw refusal(approval, `has the taskId ${JSON.stringify(taskId)}, not "${contract.taskId}"`)
  if (effect !== EFFECT) throw refusal(approval, `has the effect ${JSON.stringify(effect)}, not "${EFFECT}"`)
  if (decision !== 'approved') throw refusal(approval, `has the decision "${decision}", not "approved"`)
}

async function savedDiff(contract: Contract, {workspace}: RunContext): Promise<Buffer> {
  const {diff} = placesOf(contract)
  const path = join(workspace.root, await workspace.locate(diff))
  if (existsSync(path)) return readInputFile(path, MAX_DIFF_BYTES)
  throw new CliError('not_found', `There is no ${diff} in ${workspace.root}.`, [
    'Make it with case task run, or name the project with --workspace.',
  ])
}

function requireSignature(approval: ApprovalRecord, store: string): {signedBy: string; fingerprint: string} {
  const keys = readKeyRing(store)
  const status = signatureStatus('approvals', approval, keys)
  const signedBy = approval.attestation?.keyId ?? ''
  const trusted = keys.get(signedBy)
  if (status === 'signed' && trusted) return {signedBy, fingerprint: fingerprintOf(trusted.key)}
  throw refusal(
    approval,
    `is not accepted (${explainSignature(status, approval)})`,
    'Sign it with case sign, and a key that the store trusts.',
  )
}

function madeDiff(journal: string, root: string, taskId: string, digest: string): boolean {
  for (const event of eventsIn(journal)) {
    if (event.kind === 'run.started' && (event.command !== 'case task run' || event.workspace !== root)) return false
    if (event.kind === 'task.finished') return event.taskId === taskId && event.diffDigest === digest
  }
  return false
}

/** Continues the journal of the run that made the diff, so that one proof tells the whole task. */
async function joinSession({taskId}: Contract, digest: string, context: RunContext): Promise<void> {
  const {directories, workspace, journal, terminal} = context
  const run = listJournals(directories.state).find(({path}) => madeDiff(path, workspace.root, taskId, digest))
  if (run)
    await journal
      .claim(run.id)
      .catch(() => terminal.warn(`This is journalled apart from the task's session, ${run.id}.`))
}

export async function applyTask(
  contract: Contract,
  input: CaseTaskApplyInput,
  context: RunContext,
): Promise<CaseTaskApplyResult> {
  const {journal, workspace, directories, extensions} = context
  const approval = readRecord('approvals', input.approval)
  const {taskId, approvalId, payloadDigest} = approval
  requireDecision(approval, contract)
  // Read once, so the bytes that are written are the bytes that were approved.
  const diff = await savedDiff(contract, context)
  const name = placesOf(contract).diff
  if (digestOf(diff) !== payloadDigest) {
    const why = `has the payloadDigest ${payloadDigest}, but ${name} is ${digestOf(diff)}`
    throw refusal(approval, why, 'The diff was edited, or the task was run again. Read it, and approve it anew.')
  }
  const signature = requireSignature(approval, storeRoot(input.store, directories))
  const text = decodeText(diff)
  if (text.trim()) requireGitHeader(text, name)
  await checkWritablePaths(contract, workspace)
  const patcher = await extensions.load('patcher')

  await joinSession(contract, payloadDigest, context)
  journal.append({kind: 'task.authorised', taskId, approvalId, payloadDigest, ...signature})
  const {sessionId} = journal
  if (!text.trim()) return {taskId, approvalId, applied: false, changedPaths: [], repairs: [], sessionId}
  const {
    applied,
    files,
    repairs,
    changeId,
    newFindings,
    diff: written,
  } = await patcher.apply(
    {kind: 'diff', diff},
    {
      ...limitsOf(contract),
      summary: `Task ${taskId}: ${contract.goal}`,
      approval: () => ({how: 'signature', detail: `${approvalId}, signed by ${signature.signedBy}`}),
    },
    context,
  )
  if (applied && written !== text)
    context.terminal.warn(
      'The diff was fitted to the files as they are now, so its lines or line numbers differ from those signed.',
    )
  for (const {path, rule} of newFindings) context.terminal.warn(`The change adds a finding in ${path}: ${rule}.`)
  const changedPaths = files.flatMap(({from, path}) => (from ? [from, path] : [path]))
  return {taskId, approvalId, applied, changedPaths, repairs, changeId, sessionId}
}
