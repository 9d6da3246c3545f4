import {CliError} from '@terminal221b/contracts'
import {type Fields, fieldsAt, isFields, listAt, numberAt, textAt} from './fields.ts'
import {type RuleFacts, Rules} from './rules.ts'

const MAX_FLOWS = 20
const MAX_STEPS = 200
const MAX_BASES = 10

/** A place as the report gives it. */
export interface SarifLocation {
  /** With its bases in front, and then without them. */
  readonly uris: readonly [full: string, own: string]
  readonly line?: number
  readonly column?: number
  readonly endLine?: number
  readonly endColumn?: number
  /** What the line held, or one some way below it. It is source text, and goes into no finding. */
  readonly snippet?: {readonly text: string; readonly below: number}
  /** CodeQL's digest of the text from that line on. */
  readonly lineHash?: string
}

export interface SarifResult extends RuleFacts {
  readonly message?: string
  readonly location?: SarifLocation
  readonly flows: readonly (readonly SarifLocation[])[]
  readonly isSuppressed: boolean
}

export interface SarifRun {
  readonly tool: string
  readonly results: readonly SarifResult[]
  readonly hasFailed: boolean
}

const isAbsoluteUri = (uri: string): boolean => /^(?:[/\\]|[a-z][\w+.-]*:[/\\])/i.test(uri)

function urisOf(given: Fields, run: Fields): SarifLocation['uris'] | undefined {
  const listed = fieldsAt(listAt(run, 'artifacts')[numberAt(0, given, 'index') ?? -1], 'location')
  let location = textAt(given, 'uri') ? given : listed
  const own = textAt(location, 'uri')
  if (own === undefined) return undefined
  let full = own
  for (let count = 0; count < MAX_BASES && !isAbsoluteUri(full); count++) {
    location = fieldsAt(run, 'originalUriBaseIds', textAt(location, 'uriBaseId') ?? '')
    const base = textAt(location, 'uri')
    if (base) full = `${base.replace(/\/$/, '')}/${full}`
  }
  return [full, own]
}

/** The context is believed first: for a call of several lines, Bandit quotes the wrong line as the region's own. */
function snippetOf(place: Fields, line: number): SarifLocation['snippet'] {
  for (const region of [fieldsAt(place, 'contextRegion'), fieldsAt(place, 'region')]) {
    const first = numberAt(1, region, 'startLine')
    const index = Math.max(0, line - (first ?? 0))
    const text = textAt(region, 'snippet', 'text')?.split('\n', index + 1)[index]
    // Tools put these words in place of a line that they will not show.
    if (first && text && !/redacted|requires login|\*{4}/i.test(text)) return {text, below: Math.max(0, first - line)}
  }
  return undefined
}

function locationOf(location: unknown, run: Fields): SarifLocation | undefined {
  const uris = urisOf(fieldsAt(location, 'physicalLocation', 'artifactLocation'), run)
  const region = fieldsAt(location, 'physicalLocation', 'region')
  const [line, column, endLine, endColumn] = ['startLine', 'startColumn', 'endLine', 'endColumn'].map((field) =>
    numberAt(1, region, field),
  )
  return (
    uris && {
      uris,
      line,
      column,
      endLine,
      endColumn,
      snippet: line ? snippetOf(fieldsAt(location, 'physicalLocation'), line) : undefined,
    }
  )
}

function flowsOf(result: Fields, run: Fields): SarifLocation[][] {
  const threads = listAt(result, 'codeFlows').flatMap((flow) => listAt(flow, 'threadFlows'))
  return threads.slice(0, MAX_FLOWS).map((thread) => {
    const steps = listAt(thread, 'locations')
    const ends = steps.length > MAX_STEPS ? [...steps.slice(0, MAX_STEPS / 2), ...steps.slice(-MAX_STEPS / 2)] : steps
    return ends.flatMap((step) => {
      const shared = listAt(run, 'threadFlowLocations')[numberAt(0, step, 'index') ?? -1]
      return locationOf({...fieldsAt(shared, 'location'), ...fieldsAt(step, 'location')}, run) ?? []
    })
  })
}

/** A report may also list the checks that passed, and the results that an earlier run had. */
const isProblem = (result: Fields): boolean =>
  !['pass', 'notApplicable', 'informational'].includes(textAt(result, 'kind') ?? '') &&
  result.baselineState !== 'absent'

function runOf(run: Fields): SarifRun {
  const rules = new Rules(run)
  const results = listAt(run, 'results')
    .filter(isFields)
    .filter(isProblem)
    .map((result): SarifResult => {
      const location = locationOf(listAt(result, 'locations')[0], run)
      const lineHash = textAt(result, 'partialFingerprints', 'primaryLocationLineHash')?.split(':')[0]
      const statuses = listAt(result, 'suppressions').map((entry) => textAt(entry, 'status') ?? 'accepted')
      return {
        ...rules.factsOf(result),
        message: textAt(result, 'message', 'text'),
        location: location && {...location, lineHash},
        flows: flowsOf(result, run),
        isSuppressed: statuses.length > 0 && statuses.every((status) => status === 'accepted'),
      }
    })
  const hasFailed = listAt(run, 'invocations').some((each) => fieldsAt(each).executionSuccessful === false)
  return {tool: rules.tool, results, hasFailed}
}

export function readSarif(document: unknown, name: string): SarifRun[] {
  const {runs, version} = fieldsAt(document)
  if (!Array.isArray(runs)) {
    throw new CliError('invalid_input', `${name} is not SARIF: it has no list of runs.`, [
      'Have the tool write SARIF, as with semgrep --sarif, gosec -fmt sarif or codeql --format sarif-latest.',
    ])
  }
  if (typeof version === 'string' && !version.startsWith('2.1')) {
    throw new CliError('invalid_input', `${name} is in another version of SARIF than 2.1.`, [
      'Have the tool write 2.1.0.',
    ])
  }
  return runs.filter(isFields).map(runOf)
}
