import {counted, type PatchStatus, type RunContext, styled} from '@terminal221b/contracts'
import type {FixCommit, PatchFixResult} from '@terminal221b/contracts/commands/patch-fix'
import {type FileUpdate, slotsOf} from '../../plan/plan.ts'
import {section} from '../../review/notes.ts'
import type {Offer} from '../fix.ts'
import {
  freeBranchName,
  type PendingCommits,
  type PlannedCommit,
  switchTo,
  wantsSignatures,
  writeChain,
} from './branch.ts'
import {type Evidence, messageOf} from './message.ts'
import {openRepository, type Repository} from './repository.ts'
import {type Approved, seriesOf} from './series.ts'

export interface CommitInput extends Approved, Evidence {
  readonly offer: Offer
}

/** `--commit`, in the two steps that go on either side of the write. */
export class Committer {
  readonly #repository: Repository
  readonly #context: RunContext
  readonly #refused = new Set<string>()
  #prepared?: {commits: (PlannedCommit & FixCommit)[]; whole: FileUpdate[]; chain: PendingCommits}

  private constructor(repository: Repository, context: RunContext) {
    this.#repository = repository
    this.#context = context
  }

  static async open(context: RunContext): Promise<Committer> {
    return new Committer(await openRepository(context), context)
  }

  readonly refuse = (path: string): string | undefined => {
    const reason = this.#repository.refuse(path)
    if (reason) this.#refused.add(path)
    return reason
  }

  /** How many files had a fix that no commit could take. */
  get refusedFiles(): number {
    return this.#refused.size
  }

  /** Makes the commits, on no branch. If that fails, no file has been written yet. */
  async prepare(work: CommitInput): Promise<void> {
    const commits = await this.#plan(work)
    const whole = slotsOf(work.changes)
    this.#prepared = {commits, whole, chain: await writeChain(whole, commits, this.#repository, this.#context)}
  }

  /** Switches to a branch that has them, or for a preview says what they would be. */
  async finish(status: PatchStatus, work: CommitInput): Promise<Pick<PatchFixResult, 'branch' | 'commits'>> {
    if (status !== 'applied' && status !== 'previewed') return {}
    const context = this.#context
    const {commits = await this.#plan(work), whole = [], chain} = this.#prepared ?? {}
    const branch = await freeBranchName(context)
    if (chain) await switchTo(branch, chain, whole, this.#repository, context)
    const made = commits.map(({message, fingerprints}, at) => ({id: chain?.ids[at], message, fingerprints}))
    if (!context.terminal.json) {
      const count = counted(made.length, 'commit')
      const heading = chain
        ? `Switched to a new branch, ${branch}, with ${count}`
        : `Would make ${count} on a new branch, ${branch}`
      const rows = made.map(({id, message}) => [id ? styled('dim', `${id.slice(0, 7)} `) : '', message.split('\n', 1)])
      const hints = chain
        ? ['No git hook was run. To go back: git switch -', 'patch undo restores the files, and leaves the commits.']
        : []
      context.terminal.note([
        '\n',
        section(
          styled('bold', heading),
          rows,
          Infinity,
          hints.map((hint) => styled('dim', hint)),
        ),
      ])
    }
    if (chain && (await wantsSignatures(context))) {
      context.terminal.warn(`The commits are not signed. Sign them with: git rebase -f -S ${chain.base.slice(0, 12)}`)
    }
    return {branch, commits: made}
  }

  async #plan(work: CommitInput): Promise<(PlannedCommit & FixCommit)[]> {
    return (await seriesOf(work, work.report, work.offer)).map((step) => ({
      updates: step.updates,
      message: this.#context.outbound.redact(messageOf(step, work)).text,
      fingerprints: step.findings.map(({fingerprint}) => fingerprint),
    }))
  }
}
