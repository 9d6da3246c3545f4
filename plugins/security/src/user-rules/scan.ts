import {setImmediate as nextTurn} from 'node:timers/promises'
import type {ScanReport, ScanRequest} from '@terminal221b/contracts'
import type {UserRule} from '@terminal221b/contracts/config/security'
import {mayMatch} from '@terminal221b/kit/custom-secret-rules'
import type {FileType} from '../code/languages.ts'
import type {Match} from '../code/rule.ts'
import {scanSourceFiles} from '../code/source-files.ts'
import {type CompiledRule, compileUserRules} from './compile.ts'
import {describeCustomRule, findingsByName, type GitleaksRules} from './gitleaks-rules.ts'
import {timeBudgetFor, MAX_SEARCHED_BYTES, tooMany, tooSlow} from './limits.ts'

const TURN_MS = 50

function compileGitleaksRules({rules, files}: GitleaksRules): CompiledRule[] {
  let last = {text: '', lowerCase: ''}
  return rules
    .filter(({matchesPath}) => !matchesPath)
    .map((rule) => ({
      rule: describeCustomRule(rule),
      definedIn: rule.definedIn,
      maxBytes: MAX_SEARCHED_BYTES,
      appliesTo: ({path}) => !files.includes(path),
      search(text, _type, path) {
        if (last.text !== text) last = {text, lowerCase: text.toLowerCase()}
        return mayMatch(rule, last.lowerCase) ? [rule.search(text, path)] : []
      },
    }))
}

export async function scanWithUserRules(
  request: ScanRequest,
  definitions: readonly UserRule[],
  budget = timeBudgetFor(0),
  gitleaks: GitleaksRules = {rules: [], files: []},
): Promise<ScanReport> {
  const rules = [...(await compileUserRules(definitions)), ...compileGitleaksRules(gitleaks)]
  const spent = new Map<CompiledRule, number>()
  let msLeft = budget.baseMs
  let findingsLeft = budget.findings
  let lastPath = ''
  let turnEnds = 0

  const charge = (compiled: CompiledRule, since: number): void => {
    const ms = performance.now() - since
    spent.set(compiled, (spent.get(compiled) ?? 0) + ms)
    msLeft -= ms
    if (msLeft >= 0) return
    const [slowest] = [...spent].reduce((a, b) => (b[1] > a[1] ? b : a))
    throw tooSlow(slowest.rule.id, slowest.definedIn)
  }

  const matchesOf = async (compiled: CompiledRule, text: string, path: string, type?: FileType): Promise<Match[]> => {
    if (path !== lastPath) msLeft += (budget.msPerMegabyte * text.length) / 1e6
    lastPath = path
    const {rule} = compiled
    const matches: Match[] = []
    let since = performance.now()
    for await (const spans of compiled.search(text, type, path)) {
      findingsLeft -= spans.length
      if (findingsLeft < 0) throw tooMany(rule.id, compiled.definedIn, budget)
      for (const {start, end} of spans) matches.push({rule, start, end})
      charge(compiled, since)
      if (performance.now() > turnEnds) {
        await nextTurn()
        request.signal.throwIfAborted()
        turnEnds = performance.now() + TURN_MS
      }
      since = performance.now()
    }
    charge(compiled, since)
    return matches
  }

  const report = await scanSourceFiles(request, (file) =>
    rules
      .filter((compiled) => compiled.appliesTo(file))
      .map((compiled) => ({
        maxBytes: compiled.maxBytes,
        rules: compiled.definedIn ? `the rules of ${compiled.definedIn}` : `the rule ${compiled.rule.id}`,
        matches: (text) => matchesOf(compiled, text, file.path, file.type),
      })),
  )
  const byName = request.files.flatMap((path) => findingsByName(gitleaks.rules, path))
  return {...report, findings: [...report.findings, ...byName]}
}
