import type {RE2JS} from '../re2.ts'

/** An absent criterion is not checked. */
export interface Allowlist {
  readonly needsAll: boolean
  /** In lower case, as are the stopwords. */
  readonly commits?: ReadonlySet<string>
  readonly paths?: RE2JS
  readonly regexes?: RE2JS
  readonly regexTarget: 'secret' | 'match' | 'line'
  readonly stopwords?: readonly string[]
}

/** What an allowlist asks about a finding. The texts are empty for one about a file's name. */
export interface AllowlistSubject extends Readonly<Record<Allowlist['regexTarget'], string>> {
  readonly path: string
  readonly commit?: string
}

export function allows(list: Allowlist, subject: AllowlistSubject): boolean {
  const target = subject[list.regexTarget]
  const secret = subject.secret.toLowerCase()
  const checks = [
    list.commits?.has(subject.commit ?? ''),
    list.paths?.test(subject.path),
    list.regexes && target !== '' && list.regexes.test(target),
    list.stopwords?.some((word) => word !== '' && secret.includes(word)),
  ].filter((check) => check !== undefined)
  return list.needsAll ? checks.every(Boolean) : checks.some(Boolean)
}
