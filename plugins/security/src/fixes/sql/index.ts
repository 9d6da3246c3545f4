// Makes the values that are pasted into an SQL statement its parameters.
import {groupBy} from '@terminal221b/kit/findings'
import type {Language} from '../../code/languages.ts'
import type {Syntax} from '../../flow/parse/syntax.ts'
import {type Call, callAt, callOf} from '../calls.ts'
import {decline, type Fixer, type FixRequest} from '../fixer.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {choose, declineElsewhere} from './choose.ts'
import {added, type Addition, declared} from './collect.ts'
import {type Argument, isNamed, type Style, type Target} from './driver.ts'
import {goTarget} from './drivers/go.ts'
import {javaTarget} from './drivers/java.ts'
import {javascriptTarget} from './drivers/javascript.ts'
import {pythonTarget} from './drivers/python.ts'
import {holds, isSameAt} from './order.ts'
import {Placeholders} from './placeholders.ts'
import {fragmentAt, homeOf, type Plan, planOf, type QueryContext} from './plan.ts'
import {isHarmless, isLogged} from './readers.ts'
import {rewrites} from './rewrite.ts'
import {type ParsedQuery, readingOf, type Slot} from './slots.ts'
import {ALTERNATIVE, statementAt} from './statement.ts'

const TARGETS: Partial<Record<Language, (request: FixRequest, call: Call) => Target>> = {
  javascript: javascriptTarget,
  python: pythonTarget,
  java: javaTarget,
  go: goTarget,
}

const TAKES_PARAMETERS = /^[\s({]*(\0|(select|insert|update|delete|with|replace|merge|call|values)\b)/i

function checkShape({isClause}: Target, {code}: ParsedQuery): void {
  for (const each of code.split(ALTERNATIVE))
    if (/;\s*[^\s;]/.test(each))
      decline(
        'The string holds several statements, and parameters go with only one. Run each by itself, with its own parameters.',
      )
  if (!isClause && !TAKES_PARAMETERS.test(code))
    decline('A statement of this kind takes no parameters. Check the value against a list of those that are allowed.')
}

function styleFor({driver, given, isBoundLater}: Target, {marks}: ParsedQuery, [first]: readonly Slot[]): Style {
  const [style, another] = new Set(marks.map((mark) => mark.style))
  if (another || (style && !given && !isBoundLater))
    decline(
      'The statement has what look like placeholders, and the fix cannot match them with values. Pass the value as a parameter.',
    )
  if (!style && given && 'items' in given && given.items.length > 0)
    decline('The call passes values for which the fix sees no placeholders.')
  // To SQLite `$1` is only a name, and values go by the order in which names first appear.
  if (style === '$1' && driver.dbms !== 'postgres' && marks.some(({start}) => start > (first?.start ?? 0)))
    decline("The statement's own placeholders would have to be numbered again. Add the value among them.")
  return style ?? driver.styles[0]
}

/** Code that runs, returns or keeps the statement needs it whole, so the call gets a statement of its own. */
function ownCopy({file, target, statement}: QueryContext, plan: Plan, edits: readonly Edit[], reader: Syntax): string {
  const {expression, through} = fragmentAt(statement, 0)
  const [edit, another] = edits
  const isSimple =
    through.length === 1 && statement.atoms.every((atom) => statement.fragmentOf.get(atom)?.expression === expression)
  // If each of its calls were fixed so, Go would refuse the variable as unused.
  const isRun =
    file.language === 'go' && /Query|Exec|Get|Select|Raw|Prepare/.test(callAt(file, reader)?.name.text ?? '')
  if (!edit || another || !isSimple || plan.list || isRun || !isSameAt(file, expression, target.place))
    decline(
      `\`${reader.text}\` is also used on line ${file.lines.positionOf(reader.start).line}, which would get placeholders without their values. Give that use the values too.`,
    )
  const use = [...statement.uses][0] as Syntax
  return edited(file, target.sql, [file.replace(use, edit.text)])
}

const edited = (file: SourceFile, node: Syntax, edits: readonly Edit[]): string =>
  edits
    .toSorted((a, b) => b.start - a.start)
    .reduce(
      (text, edit) => text.slice(0, edit.start - node.start) + edit.text + text.slice(edit.end - node.start),
      file.text.slice(node.start, node.end),
    )

/** The values for the call, and the edits that gather the others. */
function gathered(
  {file, target, statement, slots, style}: QueryContext,
  {list}: Plan,
  all: Placeholders['arguments'],
): {values: Argument[]; edits: Edit[]} {
  if (!list) return {values: [...all.values()], edits: []}
  const own = {name: list.name, isMap: isNamed(style)}
  const edits = list.first ? declared(file, own.name, own.isMap, list.first, target.place) : []
  const index = all.get(slots[0] as Slot)?.index ?? Infinity
  const values: Argument[] = list.first ? [{code: own.name, name: own.name, index, spreads: true}] : []
  const written = (addition: Addition): Addition => ({
    ...addition,
    values: addition.values.map((value) => ({...value, code: target.gathers?.(value) ?? value.code})),
  })
  for (const [node, group] of groupBy(slots, (slot) => homeOf(statement, slot).node)) {
    const additions = Array.from(
      groupBy(group, (slot) => homeOf(statement, slot)),
      ([{choices}, ones]) => ({
        choices: choices.filter((branch) => holds(node, branch)),
        values: ones.map((slot) => all.get(slot) as Argument),
      }),
    )
    const isInCall = node === target.sql
    if (isInCall && list.first && additions.every(({choices}) => choices.length === 0))
      values.push(...additions.flatMap((each) => each.values))
    else edits.push(...added(file, own, node, additions.map(written), isInCall))
  }
  return {values, edits}
}

/** A finding is at its call, or at an argument of one that ends a long chain. */
function callOfFinding({file, span}: FixRequest): Call | undefined {
  const node = file.nodeAt(span)
  const list = file.parentOf(node)
  const outer =
    list?.kind === 'argument_list' && file.language === 'go' ? callOf(file.parentOf(list) as Syntax) : undefined
  const own = callAt(file, span)
  return outer && (own?.node !== node || /^(Sprintf|String|Join)$/.test(own.name.text)) ? outer : own
}

export const fixSql: Fixer = (request) => {
  const {file} = request
  const call = callOfFinding(request)
  const target = call && TARGETS[file.language]?.(request, call)
  if (!target) return undefined
  const statement = statementAt(file, target.sql)
  const reading = readingOf(statement, target.driver)
  if (statement.text.trim().length <= 1) declineElsewhere()
  checkShape(target, reading)
  const {slots, reached} = choose(request, statement, reading.slots, target.driver)
  const work = {file, target, statement, slots, marks: reading.marks, style: styleFor(target, reading, slots)}
  const plan = planOf(work)
  const placeholders = new Placeholders(work, plan, reached)
  const texts = rewrites(file, statement, placeholders.changes)

  const histories = new Set(
    Array.from(placeholders.changes.keys(), (atom) => statement.fragmentOf.get(atom)?.through ?? []).flat(),
  )
  const readers = [...histories].flatMap((history) => history.readers).filter((read) => !statement.uses.has(read))
  const needy = readers.find((read) => !isHarmless(file, read))
  const logged = readers.find((read) => isLogged(file, read))
  const sql = needy
    ? ownCopy(work, plan, texts, needy)
    : edited(
        file,
        target.sql,
        texts.filter((edit) => holds(target.sql, edit)),
      )
  const {values, edits} = gathered(work, plan, placeholders.arguments)
  const caveats = [
    needy
      ? `\`${needy.text}\` is still built for its other uses, but this call no longer runs it.`
      : logged && `Where \`${logged.text}\` is logged, it now shows placeholders.`,
    slots.some(({kind, isQuoted}) => kind !== 'text' && !isQuoted) &&
      'A value that had no quotes can no longer be an SQL expression, or bring quotes of its own.',
    slots.some(({kind}) => kind === 'list') &&
      'A database takes only so many parameters, which a list of many thousands may pass.',
    target.caveat,
  ].filter(Boolean)
  return {
    summary: "Pass an SQL statement's values as parameters",
    ...(caveats.length > 0 && {caveat: caveats.join(' ')}),
    edits: [
      ...placeholders.edits,
      ...(needy ? [] : texts.filter((edit) => !holds(target.sql, edit))),
      ...edits,
      ...target.bind({style: work.style, values, sql, marks: reading.marks.length}),
    ],
  }
}
