import type {CaseBundle} from '@terminal221b/contracts/records/case-bundle'
import type {ScopeManifest} from '@terminal221b/contracts/records/scope'
import {groupBy} from '@terminal221b/kit/findings'
import {idOf, type RecordArray, type RecordOf} from './records.ts'

type CasePart = Exclude<RecordArray, 'programs' | 'sources'>

/** Finds records without searching the bundle each time, which must not change meanwhile. A repeated id gives its first. */
export class Lookup {
  readonly bundle: CaseBundle
  readonly #scopes: Map<string, ScopeManifest[]>
  readonly #byId: Partial<Record<RecordArray, Map<string, unknown[]>>> = {}
  readonly #byCase: Partial<Record<RecordArray, Map<string, unknown[]>>> = {}

  constructor(bundle: CaseBundle) {
    this.bundle = bundle
    this.#scopes = groupBy(bundle.scope, ({program}) => program)
  }

  scopeOf(programId: string): ScopeManifest | undefined {
    return this.#scopes.get(programId)?.[0]
  }

  find<Name extends RecordArray>(array: Name, id: string): RecordOf<Name> | undefined {
    const index = (this.#byId[array] ??= groupBy<RecordOf<Name>, string>(this.bundle[array], (record) =>
      idOf(array, record),
    ))
    return index.get(id)?.[0] as RecordOf<Name> | undefined
  }

  /** In bundle order. */
  ofCase<Name extends CasePart>(array: Name, caseId: string): RecordOf<Name>[] {
    const index = (this.#byCase[array] ??= groupBy<RecordOf<Name>, string>(
      this.bundle[array],
      (record) => record.caseId,
    ))
    return (index.get(caseId) ?? []) as RecordOf<Name>[]
  }
}
