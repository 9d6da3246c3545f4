import {counted, lines, oneLine, styled, type Text} from '@terminal221b/contracts'
import type {RuleEntry} from '@terminal221b/contracts/records/rule'
import {groupBy} from '@terminal221b/kit/findings'
import type {Language} from '../code/languages.ts'
import {SEVERITY_STYLES, SEVERITY_WIDTH} from '../reports/summary.ts'

const PROSE_WIDTH = 100
const LANGUAGE_NAMES: Readonly<Record<string, string>> = {
  javascript: 'JavaScript and TypeScript',
  python: 'Python',
  go: 'Go',
  rust: 'Rust',
  java: 'Java',
  shell: 'Shell',
  solidity: 'Solidity',
  dockerfile: 'Dockerfiles',
  workflow: 'GitHub workflows',
  template: 'Server templates',
} satisfies Record<Language, string>

function groupOf({origin, language}: RuleEntry): string {
  return origin === 'config' ? 'From config' : (LANGUAGE_NAMES[language ?? ''] ?? 'Secrets')
}

function groupRows(rules: readonly RuleEntry[]): Text[] {
  const idWidth = Math.max(...rules.map(({id}) => id.length))
  return rules.map(({id, severity, cwe = '', title, fixable}) => [
    `  ${id.padEnd(idWidth)}  `,
    SEVERITY_STYLES[severity](severity.padEnd(SEVERITY_WIDTH)),
    styled('dim', `  ${cwe.padEnd('CWE-1333'.length)}  `),
    oneLine(title),
    fixable ? styled('green', '  fixable') : '',
  ])
}

export function ruleList(rules: readonly RuleEntry[]): Text {
  if (rules.length === 0) return lines(['No rule matches.'])
  return lines([
    ...[...groupBy(rules, groupOf)].flatMap(([group, members]) => [styled('bold', group), ...groupRows(members), '']),
    [`${counted(rules.length, 'rule')}. Read about one: `, styled('cyan', 'terminal221b security explain RULE')],
  ])
}

/** Breaks at spaces only, so that a long URL or regex can still be copied. */
function wrapped(text: string, width: number): string[] {
  return text.match(new RegExp(String.raw`\S.{0,${width - 1}}(?=\s|$)|\S+`, 'g')) ?? []
}

function section(heading: string, rows: readonly string[]): Text[] {
  return rows.length > 0 ? ['', styled('bold', heading), ...rows.map((row) => `  ${row}`)] : []
}

export function explanation(rule: RuleEntry, columns: number): Text {
  const {id, title, severity, cwe, language, origin, description, help, fixable, examples, source, revoke = ''} = rule
  const prose = (text: string): string[] => wrapped(text, Math.max(20, Math.min(columns, PROSE_WIDTH) - 2))
  const facts = [
    cwe,
    LANGUAGE_NAMES[language ?? ''],
    rule.kind === 'secret' && 'secret',
    origin === 'config' && 'from config',
  ]
  const references = [cwe && `https://cwe.mitre.org/data/definitions/${cwe.slice('CWE-'.length)}.html`, source]
  return lines([
    [styled('bold', id), `: ${oneLine(title)}`],
    [SEVERITY_STYLES[severity](severity), facts.map((fact) => (fact ? styled('dim', `, ${fact}`) : ''))],
    ...section(origin === 'config' ? 'What it finds' : 'Why it matters', prose(description)),
    ...section('What to do', [
      ...(help === title ? [] : prose(help)),
      ...(fixable ? prose('For a finding marked fixable, terminal221b patch fix makes the change.') : []),
    ]),
    ...section('Where to revoke it', prose(revoke)),
    ...section('Reported', examples?.unsafe.split('\n') ?? []),
    ...section('Not reported', examples?.safe.split('\n') ?? []),
    ...section('To accept a finding', prose(`Put t221b:allow[${id}] in a comment on its line.`)),
    ...section(
      'References',
      references.flatMap((reference) => reference || []),
    ),
  ])
}
