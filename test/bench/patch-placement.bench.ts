// Spoiled diffs of real source. A result is right only if the file then has exactly the intended bytes.
import {spawnSync} from 'node:child_process'
import {isCliError} from '../../src/contracts/src/index.ts'
import {inProcess} from '../../plugins/patch/test/in-process.ts'
import {type Case, caseOf, printed, seeded, spoil, SPOILERS} from '../../plugins/patch/test/spoil.ts'
import {figure} from './measure.ts'
import {edited, realFiles} from './patch-corpus.ts'

const CASES_PER_KIND = 100
const random = seeded(Number(process.env.SEED ?? 221))
const files = realFiles()
const names = Object.keys(SPOILERS)
const {project, placed} = await inProcess()

/** A peer is told how many path components to strip, which it could not know of a model's diff. */
const peer =
  (program: string, ...args: string[]) =>
  (item: Case) => {
    project.write({[item.path]: item.before})
    const strip = `-p${item.prefixes[0] ? 1 : 0}`
    const {status, error} = spawnSync(program, [...args, strip], {
      cwd: project.root,
      env: project.env,
      input: printed(item),
    })
    if (status === null) throw error
    return status === 0 ? project.read(item.path) : undefined
  }

const TOOLS: Record<string, (item: Case) => unknown> = {
  terminal221b: (item) =>
    placed(item.path, item.before, printed(item)).then(
      ({text}) => text,
      (error) => (isCliError(error) ? undefined : Promise.reject(error)),
    ),
  'git apply': peer('git', 'apply'),
  'git apply --recount --ignore-whitespace': peer('git', 'apply', '--recount', '--ignore-whitespace'),
  'GNU patch': peer('patch', '--force', '--no-backup-if-mismatch', '--reject-file=-'),
}

function nextCase(kind: string): Case {
  for (;;) {
    const {path, text} = files[random(files.length)]
    const chosen = kind in SPOILERS ? [kind] : [0, 1, 2].map(() => names[random(names.length)])
    const item =
      new Set(chosen).size === chosen.length && spoil(caseOf(path, text, edited(text, random)), chosen, random)
    if (item && item.hunks.length > 0) return item
  }
}

const kinds = [...names, 'three at once']
const totals = Object.keys(TOOLS).map(() => ({right: 0, wrong: 0}))
console.log(`  ${files.length} files. Right of ${CASES_PER_KIND}, and (wrong), for: ${Object.keys(TOOLS).join(' | ')}`)
for (const kind of kinds) {
  const cases = Array.from({length: CASES_PER_KIND}, () => nextCase(kind))
  const cells = []
  for (const [index, apply] of Object.values(TOOLS).entries()) {
    let [right, wrong] = [0, 0]
    for (const item of cases) {
      const result = await apply(item)
      if (result === item.after) right++
      else if (result !== undefined) wrong++
    }
    totals[index].right += right
    totals[index].wrong += wrong
    cells.push(`${right}${wrong ? ` (${wrong})` : ''}`.padEnd(10))
  }
  console.log(`    ${kind.padEnd(34)}${cells.join('')}`.trimEnd())
}
for (const [index, name] of Object.keys(TOOLS).entries()) {
  const {right, wrong} = totals[index]
  figure(`${name}: right`, (100 * right) / (kinds.length * CASES_PER_KIND), '%', index === 0 ? {atLeast: 99} : {})
  figure(`${name}: wrong`, wrong, `of ${kinds.length * CASES_PER_KIND}`, index === 0 ? {atMost: 0} : {})
}
