// Writes each value of a `$where` as a JavaScript literal, which leaves the comparison as it was.
import {bare} from '../calls.ts'
import {decline, type Fixer} from '../fixer.ts'
import type {Atom} from '../sql/atoms.ts'
import {reachedIn} from '../sql/choose.ts'
import {type Replacement, rewrites} from '../sql/rewrite.ts'
import {statementAt} from '../sql/statement.ts'
import {partsOf, Values} from '../sql/values.ts'

function declineCode(): never {
  decline('The data is a part of the code, and not just a value in it. Use query operators in place of $where.')
}

export const fixWhere: Fixer = (request) => {
  const {file, span} = request
  const setting = file.closest(file.nodeAt(span), ({kind}) => kind === 'pair' || kind === 'assignment_expression')
  const expression = setting?.field('value') ?? setting?.field('right')
  if (!expression) return undefined
  const statement = statementAt(file, expression)
  const {atoms, text} = statement
  const {reached, isAll} = reachedIn(request, statement)
  // Escapes, patterns, comments and templates would hide where a string starts.
  if (!isAll || text.includes('\\') || /['"`/]/.test(text.replace(/'[^']*'|"[^"]*"/g, ''))) declineCode()

  const changes = new Map<Atom, Replacement>()
  const values = new Values(file, {styles: ['?']}, reached)
  let hasNumber = false
  for (const {0: found, index} of text.matchAll(/'[^']*'|"[^"]*"|\0/g)) {
    const own = atoms.slice(index, index + found.length)
    const [first] = own as [Atom]
    if (first.hole ? !reached.has(first) : !own.some(({hole}) => hole)) continue
    const before = text.slice(0, index)
    const after = text.slice(index + found.length)
    if (first.hole && !(/[=<>]\s*$/.test(before) && /^\s*($|[&|);}])/.test(after))) declineCode()
    if (/\b(eval|Function)\b/.test(before) || new Set(own.map((atom) => statement.fragmentOf.get(atom))).size > 1)
      declineCode()
    hasNumber ||= first.hole !== undefined
    const code = first.hole
      ? `Number(${bare(first.hole.value).text})`
      : `JSON.stringify(${values.text(partsOf(own.slice(1, -1)), false)})`
    for (const atom of own) changes.set(atom, atom === first ? [{code}] : [])
  }
  if (changes.size === 0) declineCode()
  return {
    summary: 'Write the values of a $where as literals',
    ...(hasNumber && {caveat: 'A value that had no quotes is now read as a number.'}),
    edits: rewrites(file, statement, changes),
  }
}
