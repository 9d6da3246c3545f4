import {existsSync, realpathSync, statSync} from 'node:fs'
import {isAbsolute, join, relative, resolve, sep} from 'node:path'
import {counted, describeViolation, type FixOffer, type ScanRequest, type Skipped} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import validateFinding from '@terminal221b/contracts/validators/finding'
import {withOffer} from './fix-offers.ts'

/** A report cut down to what is valid. Its findings have no fingerprints yet. */
export interface CheckedReport {
  readonly findings: Finding[]
  readonly skipped: Skipped[]
  readonly failed: Skipped[]
  readonly bytes?: number
  /** What was wrong with the rest. */
  readonly problem?: string
}

type Fields = Record<string, unknown>

function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null
}

function isSkipped(value: unknown): value is Skipped {
  return isObject(value) && typeof value.path === 'string' && typeof value.reason === 'string'
}

const pathUnder = (root: string, given: string): string => relative(root, resolve(root, given)).replaceAll(sep, '/')
const leaves = (path: string): boolean => `${path}/`.startsWith('../') || isAbsolute(path)

/** A step's lines may be shown, so no link may lead it elsewhere. */
function isRealFile(root: string, path: string): boolean {
  const file = join(root, path)
  return existsSync(file) && realpathSync(file) === join(realpathSync(root), path) && statSync(file).isFile()
}

/** Trusts nothing about what a scanner returned. Findings in real files that were not asked about are dropped. */
export function checkReport(
  report: unknown,
  scanner: {readonly id: string; readonly canFix: boolean},
  {root, files, related}: Pick<ScanRequest, 'root' | 'files' | 'related'>,
): CheckedReport {
  if (!isObject(report) || !Array.isArray(report.findings)) {
    return {findings: [], skipped: [], failed: [], problem: 'Its report has no list of findings.'}
  }
  const asked = new Set(files)
  const problems: string[] = []

  const others = new Set(related?.files)
  const canonical = (given: string): string => {
    if (asked.has(given) || others.has(given)) return given
    const inRelated = related && pathUnder(related.root, given)
    return inRelated && others.has(inRelated) ? inRelated : pathUnder(root, given)
  }

  /** A finding is worth having without its trace. */
  const withCheckedTrace = ({trace, ...finding}: Finding): Finding => {
    if (!trace) return finding
    const steps = trace.map((step) => ({...step, path: canonical(step.path)}))
    const stray = steps.find(
      ({path}) => !asked.has(path) && !others.has(path) && (leaves(path) || !isRealFile(root, path)),
    )
    if (!stray) return {...finding, trace: steps}
    problems.push(
      `a step of its trace ${leaves(stray.path) ? 'is outside the scanned folder' : 'names no regular file'}`,
    )
    return finding
  }

  const locate = (given: string): string | undefined => {
    const path = canonical(given)
    if (asked.has(path)) return path
    if (others.has(path)) return undefined
    if (leaves(path)) problems.push('path is outside the scanned folder')
    else if (!path || !existsSync(join(root, path))) problems.push('path names no file')
    return undefined
  }

  const findings = Array.from(report.findings, (reported: unknown): Finding[] => {
    const {fix, ...fields} = isObject(reported) ? reported : {}
    const finding = isObject(reported)
      ? {...fields, fingerprint: '', scanner: scanner.id, fixable: scanner.canFix && (reported.fixable ?? false)}
      : reported
    if (!validateFinding(finding)) {
      problems.push(
        validateFinding.errors
          ?.slice(0, 3)
          .map((error) => describeViolation(error))
          .join(', ') ?? '',
      )
      return []
    }
    // These are the scan's to say.
    delete finding.commit
    delete finding.archive
    delete finding.author
    delete finding.authorEmail
    delete finding.date
    delete finding.inTree
    delete finding.alsoFoundBy
    delete finding.reopened
    delete finding.sameValue
    const path = locate(finding.path)
    const checked = path ? [withCheckedTrace({...finding, path})] : []
    return isObject(fix) ? checked.map((each) => withOffer(each, fix as FixOffer)) : checked
  }).flat()

  const rowsOf = (field: 'skipped' | 'failed'): Skipped[] => {
    const rows = report[field] ?? []
    if (!Array.isArray(rows) || !rows.every(isSkipped)) {
      problems.push(`${field} must be a list of {path, reason}`)
      return []
    }
    return rows.flatMap(({path, reason}) => {
      const located = locate(path)
      return located ? [{path: located, reason}] : []
    })
  }
  const skipped = rowsOf('skipped')
  const failed = rowsOf('failed')

  const {bytes} = report
  return {
    findings,
    skipped,
    failed,
    ...(typeof bytes === 'number' && Number.isSafeInteger(bytes) && bytes >= 0 && {bytes}),
    ...(problems.length > 0 && {
      problem: `Its report has ${counted(problems.length, 'invalid entry', 'invalid entries')}: ${problems[0]}.`,
    }),
  }
}
