// Adds what the project says to an analyzer's matches: the line, whether it is direct, and how the code uses it.
import type {ReportedFinding, RunContext, ScanRequest} from '@terminal221b/contracts'
import {formatOf} from '@terminal221b/kit/dependencies'
import {groupBy} from '@terminal221b/kit/findings'
import type {Match} from './advisories.ts'
import {entriesOf} from './entries.ts'
import {ProjectFiles} from './project-files.ts'
import {moduleNamesOf} from './usage/module-names.ts'
import {answerTo, ask, lineAt, type UsageQuery} from './usage/usage.ts'

/** Those that `patch fix` can run. */
const MANAGERS = ['npm', 'pip', 'go', 'cargo']

async function describeList(
  path: string,
  matches: readonly Match[],
  project: ProjectFiles,
  signal: AbortSignal,
): Promise<ReportedFinding[]> {
  const {ecosystem, manager = ''} = formatOf(path) ?? {}
  const text = project.read(path) ?? ''
  const entryOf = entriesOf(ecosystem ?? '', text, path, project)
  const words = ecosystem === 'Go' ? text.split(/\s+/) : []
  const byPackage = groupBy(matches, ({package: {name, version}}) => `${name} ${version}`)
  const described = [...byPackage.values()].flatMap((own) => {
    const {name = '', version = ''} = own[0]?.package ?? {}
    const {offset, direct, isLowerBound, importedAs} = entryOf(name, version)
    const names = moduleNamesOf({name, version, ecosystem: ecosystem ?? ''}, importedAs, words)
    const line = offset === undefined || offset < 0 ? undefined : lineAt(text, offset)
    return own.map(({affects = {}, ...match}) => ({
      finding: {
        ...match,
        line: match.line ?? line,
        package: {...match.package, ecosystem, direct, isLowerBound},
        fixable: match.package.fixedIn !== undefined && MANAGERS.includes(manager),
        fix: {reason: 'It takes a later version of the package.'},
      },
      question: names && ({names, affects} as UsageQuery),
    }))
  })
  await ask(
    described.flatMap(({question}) => question ?? []),
    project.servedBy(path),
    project,
    signal,
  )
  return described.map(({finding, question}) => ({...finding, usage: question && answerTo(question, project)}))
}

export async function describeMatches(
  matches: readonly Match[],
  {request, context}: {request: ScanRequest; context: RunContext},
): Promise<ReportedFinding[]> {
  if (matches.length === 0) return []
  const project = await ProjectFiles.of(request, context)
  const findings: ReportedFinding[][] = []
  for (const [path, own] of groupBy(matches, (match) => match.path)) {
    findings.push(await describeList(path, own, project, request.signal))
  }
  // Drops the fields that are not known.
  return JSON.parse(JSON.stringify(findings.flat()))
}
