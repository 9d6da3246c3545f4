import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {isDeepStrictEqual} from 'node:util'
import {counted, hasCode, messageOf, type RunContext, type Scanner} from '@terminal221b/contracts'
import type {Finding, FindingKind} from '@terminal221b/contracts/records/finding'
import {checkReport} from '@terminal221b/kit/findings'
import {cacheFiles} from '@terminal221b/kit/storage'
import {attempt, demand, NotTried} from '../checks.ts'

const KINDS: readonly FindingKind[] = ['secret', 'code', 'dependency']

/** Not in the workspace, as with --staged: a scanner that reads from there finds nothing by these names. */
const COPY = 'staged'

type Scan = (files: readonly string[]) => Promise<Finding[]>

function scanOf(scanner: Scanner, root: string, context: RunContext, id: string): Scan {
  const report = async (files: readonly string[]): Promise<unknown> => {
    try {
      return await scanner.scan({root, files, signal: context.signal, progress() {}}, context)
    } catch (error) {
      if (hasCode(error, 'program_missing')) throw new NotTried('It runs another program, which verify does not offer.')
      if (hasCode(error, 'plugin_missing')) throw new NotTried(messageOf(error))
      throw error
    }
  }
  return async (files) => {
    const returned = await attempt(
      () => report(files),
      `It threw on ${counted(files.length, 'sample file')}`,
      'Read each file from request.root, and list one that cannot be read under "failed".',
    )
    const {findings, problem} = checkReport(returned, {id, canFix: Boolean(scanner.fix)}, {root, files})
    demand(!problem, problem ?? '', 'Return {findings}, each as schemas/records/finding.json describes.')
    const stray = findings.find(({kind}) => !scanner.kinds.includes(kind))
    demand(!stray, `It reported a ${stray?.kind} finding, which its kinds leave out.`, 'Add that to kinds.')
    return findings
  }
}

async function tryFix(
  scanner: Scanner,
  finding: Finding,
  root: string,
  scan: Scan,
  context: RunContext,
): Promise<void> {
  const file = join(root, finding.path)
  const source = readFileSync(file)
  const subject = `Its fix for ${finding.rule} in ${finding.path}`
  const advice = 'Return a list of {start, end, replacement}: byte ranges that do not overlap, and a Uint8Array.'
  const edits = await attempt(() => scanner.fix?.(finding, source, context), `${subject} threw`, advice)
  demand(Array.isArray(edits), `${subject} returned no list.`, advice)

  let position = 0
  const pieces = edits
    .toSorted((a, b) => a.start - b.start)
    .flatMap(({start, end, replacement}) => {
      const fits = position <= start && start <= end && end <= source.length && replacement instanceof Uint8Array
      demand(fits, `${subject} has an invalid edit.`, advice)
      const kept = source.subarray(position, start)
      position = end
      return [kept, replacement]
    })
  const count = async (): Promise<number> =>
    (await scan([finding.path])).filter(({rule}) => rule === finding.rule).length
  const before = await count()
  cacheFiles(context.directories).write(file, Buffer.concat([...pieces, source.subarray(position)]))
  const after = await count().finally(() => cacheFiles(context.directories).write(file, source))
  demand(after < before, `${subject} leaves the finding in place.`, 'Correct the edit, or do not mark it fixable.')
}

export async function tryScanner(scanner: Scanner, context: RunContext, id: string): Promise<string> {
  demand(
    Array.isArray(scanner.kinds) && scanner.kinds.length > 0 && scanner.kinds.every((kind) => KINDS.includes(kind)),
    'Its kinds are not kinds of finding.',
    `List one or more of: ${KINDS.join(', ')}.`,
  )
  const cache = cacheFiles(context.directories)
  cache.makeFolder()
  const {root} = cache.makeUniqueFolder('root-')
  cache.copyTree(context.workspace.root, join(root, COPY))
  const files = (await context.workspace.walk({gitignore: false})).files.map((path) => `${COPY}/${path}`)
  const contents = (): Buffer[] => files.map((path) => readFileSync(join(root, path)))
  const original = contents()
  const scan = scanOf(scanner, root, context, id)

  await scan([])
  const findings = await scan(files)
  demand(isDeepStrictEqual(contents(), original), 'It changed a file that it scanned.', 'Offer changes through fix().')
  const unordered = (list: Finding[]): string[] => list.map((finding) => JSON.stringify(finding)).sort()
  demand(
    isDeepStrictEqual(unordered(await scan(files)), unordered(findings)),
    'Two scans of the same files gave different findings.',
    'Keep no state between scans. A regular expression with the g flag keeps its place.',
  )
  const fixable = findings.filter((finding) => finding.fixable)
  for (const finding of fixable) await tryFix(scanner, finding, root, scan, context)
  const fixes = fixable.length > 0 ? ` and ${counted(fixable.length, 'working fix', 'working fixes')}` : ''
  const untried = scanner.offersFixes ? ' The fixes in its reports were not tried.' : ''
  return `It scans ${counted(files.length, 'sample file')} repeatably, with ${counted(findings.length, 'valid finding')}${fixes}.${untried}`
}
