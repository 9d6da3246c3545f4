// One secret in many places is one thing to revoke, so the text report tells of it once.
import {counted} from '@terminal221b/contracts'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {groupBy} from '@terminal221b/kit/findings'
import {worstOf} from './summary.ts'

/** The findings to show, in their order, each with the others of its value. The most severe stands for them. */
export function withRepeats(findings: readonly Finding[]): [shown: Finding, repeats: Finding[]][] {
  const groups = groupBy(findings, (finding) => finding.sameValue ?? finding).values()
  const byWorst = new Map(Array.from(groups, (group) => [worstOf(group), group]))
  return findings.flatMap((finding) => {
    const repeats = byWorst.get(finding)?.filter((other) => other !== finding)
    return repeats ? [[finding, repeats]] : []
  })
}

/** Every place is named, since each has to be mended. */
export function repeatRows(shown: Finding, repeats: readonly Finding[]): string[] {
  if (repeats.length === 0) return []
  const remarksOn = ({severity, commit, author, date}: Finding): string[] => [
    ...(severity === shown.severity ? [] : [severity]),
    ...(commit ? [`commit ${commit.slice(0, 10)}`] : []),
    ...[author, date?.replace(/T.*/, '')].flatMap((fact) => fact || []),
  ]
  const rows = groupBy(repeats, (finding) => JSON.stringify([finding.path, remarksOn(finding)]))
  return [
    `The same value is in ${counted(repeats.length, 'other place')}:`,
    ...Array.from(rows.values(), (places) => {
      const [first = shown] = places
      return ['', `${first.path}:${places.map(({line}) => line).join(',')}`, ...remarksOn(first)].join('  ')
    }),
  ]
}
