import type {ReportedFinding} from '@terminal221b/contracts'
import type {Span, TextEdit} from '../code/rule.ts'
import type {FlowFacts} from '../flow/report/candidates.ts'
import type {Strength} from '../flow/weaknesses.ts'
import type {Project} from './project.ts'
import type {Edit, SourceFile} from './source-file.ts'

/** Whole by itself. What several repairs need, such as an import, must be the very same edit in each. */
export interface Repair {
  /** What it does, as a commit's subject would say it. */
  readonly summary: string
  readonly caveat?: string
  readonly edits: readonly Edit[]
}

/** A finding, with what the scan learned of it. */
export interface FixRequest {
  readonly finding: ReportedFinding
  readonly file: SourceFile
  readonly span: Span
  /** The rule's own, if it has one. */
  readonly edit?: TextEdit
  /** Of the strongest data that reaches it. A pattern rule's finding has neither this nor `facts`. */
  readonly strength?: Strength
  readonly facts?: FlowFacts
  readonly project: Project
  /** Another file of the trace, unless the scan was not asked about it. */
  open(path: string): Promise<SourceFile | undefined>
}

/** Gives nothing where no fix would be expected, and declines where the user should be told why there is none. */
export type Fixer = (request: FixRequest) => Repair | undefined | Promise<Repair | undefined>

export class Declined extends Error {}

/** The reason is a sentence. It may name a variable, but quotes no string of the source. */
export function decline(reason: string): never {
  throw new Declined(reason)
}
