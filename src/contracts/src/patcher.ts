import type {Outcome} from './command.ts'
import type {Skipped} from './generated/common.ts'
import type {Approval, ChangedFile, CheckResult, PatchOutcome, PatchStatus, Repair} from './generated/records/change.ts'
import type {Finding} from './generated/records/finding.ts'
import type {ModelReply, ModelRequest} from './outbound-gate.ts'
import type {RunContext} from './run-context.ts'
import type {Text} from './text.ts'
import type {Replacement} from './workspace.ts'

export type {Approval, ChangedFile, CheckResult, PatchOutcome, PatchStatus, Repair}

/** A change, in any of the forms that the write gate takes. Its text may hold placeholders. */
export type Proposal =
  /** A diff, or a model's reply that holds one. */
  | {readonly kind: 'diff'; readonly diff: string | Uint8Array}
  /** `old` must occur once in the file, unless `all` is set. */
  | {readonly kind: 'edit'; readonly path: string; readonly old: string; readonly new: string; readonly all?: boolean}
  /** Creates a file. It overwrites one only if `replaces` is the digest of its bytes, and otherwise throws `stale`. */
  | {readonly kind: 'write'; readonly path: string; readonly content: string; readonly replaces?: string}
  /**
   * Takes back these changes, newest first, sparing later edits. Throws `patch_conflict` where it cannot. With `leave`,
   * a command's change is taken back file by file: those files stay as they are, and so does any that is in conflict.
   * With `only`, so do all but those.
   */
  | {
      readonly kind: 'undo'
      readonly changeIds: readonly string[]
      readonly leave?: readonly string[]
      readonly only?: readonly string[]
    }

/** What a command did to the workspace's files. */
export interface CommandChange {
  readonly command: string
  /** In milliseconds since 1970. */
  readonly startedAt: number
  readonly files: readonly Replacement[]
  readonly newFolders: string[]
}

/** What would really be written. Secrets appear as placeholders. */
export interface Preview {
  readonly files: ChangedFile[]
  readonly repairs: Repair[]
  /** In git's format. */
  readonly diff: string
  /** The same, coloured and with line numbers. */
  readonly display: Text
  /** Of an undo with `leave`: the other files that stay as they are, and why. */
  readonly left?: Skipped[]
  /** Those that a second undo can restore, once this one has removed the file or folder that took their place. */
  readonly blocked?: string[]
}

export interface Review extends Preview {
  readonly newFindings: Finding[]
  readonly checks: CheckResult[]
}

/** Stands in for the typed prompt, and nothing is printed. Undefined declines. The journal records the approval. */
export type Approver = (review: Review) => Promise<Approval | undefined> | Approval | undefined

/** The flags that every writing command shares. With them the gate itself prints the review, asks and reports. */
export interface WriteFlags {
  readonly yes: boolean
  readonly dryRun: boolean
}

export interface PathLimits {
  /** Why this path may not be written, beside the gate's own rules. It is asked about both sides of a rename. */
  readonly refuse?: (path: string) => string | undefined
}

export interface ApplyOptions extends PathLimits {
  readonly approval: WriteFlags | Approver
  /** One line for `patch log`, such as the prompt. */
  readonly summary: string
  /** Shell commands that must pass, in the sandbox and on a throw-away copy, before approval is sought. */
  readonly checks?: readonly string[]
  readonly allowUnsandboxed?: boolean
}

/** A request to a model, and the reply that holds its diff. */
export interface ModelExchange {
  readonly request: ModelRequest
  readonly reply: ModelReply
  /** How many replies to take in all, this one included. 3 if absent. */
  readonly tries?: number
}

/** @deprecated Use `ModelExchange`. */
export type Conversation = ModelExchange

/** The write gate: guard paths, place, review, commit. A refusal is thrown, and its message is fit for a model. */
export interface Patcher {
  /** Tells a model how to write a diff. Add it to the system prompt. */
  readonly instructions: string
  /** Guards and places a change. Writes and journals nothing. */
  preview(proposal: Proposal, limits: PathLimits, context: RunContext): Promise<Preview>
  apply(proposal: Proposal, options: ApplyOptions, context: RunContext): Promise<PatchOutcome>
  /** As `apply`, but a diff that cannot be placed or fails a check goes back to the model. */
  applyReply(exchange: ModelExchange, options: ApplyOptions, context: RunContext): Promise<PatchOutcome>
  /** Guards, places and writes a change in a throw-away copy at `root`, with no approval and no undo. */
  stage(proposal: Proposal, target: PathLimits & {readonly root: string}, context: RunContext): Promise<Preview>
  /** Keeps a command's change for an `undo`, and gives a redacted diff of bounded size. It writes no file of the workspace. */
  record(change: CommandChange, context: RunContext): Promise<{changeId: string; diff: string} | undefined>
  /** Settles a write that was cut short, leaving its files all old or all new. */
  recover(context: RunContext): Promise<void>
}

/** While this file exists in `directories.state`, a run must call `recover` before it reads the workspace. A remote workspace has a file of its own. */
export const PENDING_WRITE = 'pending-write.json'

/** The lock in `directories.state` that is held while files or the undo store are changed. */
export const WRITE_LOCK = 'write.lock'

/** The folder in `directories.state` that holds files' earlier contents. It is never exported or shown to a command. */
export const UNDO_STORE = 'undo'

/** How a command that went through the gate ends. */
export function outcomeOfPatch({status}: {readonly status: PatchStatus}): Outcome {
  if (status === 'checks-failed') return 'found'
  return status === 'declined' || status === 'unapproved' ? 'refused' : 'done'
}
