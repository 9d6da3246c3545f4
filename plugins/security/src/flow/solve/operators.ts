import type {Constant, Node, Operator} from '../ir.ts'
import {BITS, INJECTIONS, LIKELY_CLEAN, URLS} from '../weaknesses.ts'
import {NEVER, type Value} from './domain.ts'
import {equality, noteTested} from './equality.ts'
import {both, either, factsIf, flipped, settled, tested} from './facts.ts'
import {containment} from './guards.ts'
import type {Run} from './run.ts'
import {type Facts, NO_FACTS} from './subject.ts'
import {asNumber, concatenated, formatted, separated} from './text.ts'
import {constantOf, elementOf, HARMLESS, join, listOf, soleConstant, truthOf, valueWith, withElement} from './value.ts'

type Binary = Extract<Node, {op: 'binary'}>

const closedConstant = (value: Value): Constant | undefined => (value.isOpen ? undefined : soleConstant(value))

function ordering(operator: Operator, left: Value, right: Value): Value {
  const a = closedConstant(left)
  const b = closedConstant(right)
  if (typeof a === 'number' && typeof b === 'number') {
    return constantOf(operator === '<' ? a < b : operator === '<=' ? a <= b : operator === '>' ? a > b : a >= b)
  }
  if (!left.test?.atStart) return HARMLESS
  if ((operator === '>' && b === -1) || (operator === '>=' && b === 0))
    return tested(left.test.whenTrue, left.test.whenFalse)
  return (operator === '<' && b === 0) || (operator === '<=' && b === -1) ? flipped(left) : HARMLESS
}

function arithmetic(run: Run, operator: Operator, left: Value, right: Value): Value {
  const a = closedConstant(left)
  const b = closedConstant(right)
  if (typeof a !== 'number' || typeof b !== 'number' || operator === 'other') return asNumber(left, right)
  const isWhole = run.module.ir.language !== 'javascript' && run.module.ir.language !== 'python'
  const result =
    operator === '+' ? a + b : operator === '-' ? a - b : operator === '*' ? a * b : operator === '%' ? a % b : a / b
  // Which division is meant depends on types that are not kept.
  const isCertain = Number.isSafeInteger(result) || (Number.isFinite(result) && !isWhole)
  return isCertain && !(operator === '%' && a < 0) ? constantOf(result) : HARMLESS
}

/** After `if (isStrict && isUnsafe(x)) throw`, whoever turned the check off has chosen to. That settles a weak source. */
function switchedOff(facts: Facts): Facts {
  const checked = [...facts].filter(([, mask]) => mask & (BITS.prototype | BITS.command) && ~mask & INJECTIONS)
  return checked.length > 0 ? new Map(checked.map(([subject]) => [subject, LIKELY_CLEAN])) : NO_FACTS
}

/** `a and b`, `a or b` and `a ?? b`, in which `b` runs only for one outcome of `a`. */
function logical(run: Run, node: Binary): Value {
  const {state} = run
  const left = run.evaluate(node.left)
  const goesOnIf = node.operator === 'and'
  const truth = truthOf(left)
  if (node.operator === '??' ? closedConstant(left) === null : truth === goesOnIf) return run.evaluate(node.right)
  if (truth === !goesOnIf) return left
  noteTested(run, left)
  const onward = factsIf(left, goesOnIf)
  const stopped = factsIf(left, !goesOnIf)
  let right = NEVER
  const outcome = run.branch(() => {
    state.assume(onward)
    right = state.settle(run.evaluate(node.right))
  })
  state.merge([outcome, run.branch(() => state.assume(stopped))])
  // What `and` stops at is false, and so holds nothing.
  const kept = goesOnIf ? HARMLESS : valueWith(settled(left, stopped), {constants: left.constants.filter(Boolean)})
  const value = join(kept, right)
  const whenBoth = both(onward, factsIf(right, goesOnIf))
  const shown = truthOf(right) === goesOnIf ? stopped : either(stopped, both(onward, factsIf(right, !goesOnIf)))
  const whenOne = goesOnIf && right.test ? both(shown, switchedOff(right.test.whenFalse)) : shown
  return valueWith(value, {
    test: goesOnIf ? {whenTrue: whenBoth, whenFalse: whenOne} : {whenTrue: whenOne, whenFalse: whenBoth},
  })
}

const isText = ({constants, text}: Value): boolean =>
  text !== '' || constants.some((constant) => typeof constant === 'string')
const isNumber = ({constants, taints, depth, text}: Value): boolean =>
  depth === 0 &&
  !text &&
  taints.every(({origin}) => origin.strength === 'guessable') &&
  constants.every((constant) => typeof constant === 'number')

function sum(run: Run, node: Binary, left: Value, right: Value): Value {
  if (left.items && right.items) return listOf([...left.items, ...right.items])
  if (left.items && run.module.ir.language === 'python') return listOf([...left.items, elementOf(right)])
  if ((left.rest || right.items) && run.module.ir.language === 'python') return withElement(left, elementOf(right))
  if (isNumber(left) && isNumber(right)) return arithmetic(run, '+', left, right)
  // Python adds a number only to a number.
  if (run.module.ir.language === 'python' && typeof soleConstant(right) === 'number') return asNumber(left)
  return concatenated([left, right], run.step(node.at, 'joined'))
}

export function evaluateBinary(run: Run, node: Binary): Value {
  const {operator} = node
  if (operator === 'and' || operator === 'or' || operator === '??') return logical(run, node)
  const left = run.evaluate(node.left)
  const right = run.evaluate(node.right)
  const isPython = run.module.ir.language === 'python'
  switch (operator) {
    case '+':
      return sum(run, node, left, right)
    case '==':
      return equality(run, left, right)
    case '!=':
      return flipped(equality(run, left, right))
    case '<':
    case '<=':
    case '>':
    case '>=':
      return ordering(operator, left, right)
    case 'in':
      // Every JavaScript object has `__proto__` in it.
      return containment(right, left, run.module.ir.language === 'javascript' ? ~(BITS.prototype | URLS) : -1)
    case 'instanceof':
      return HARMLESS
    case '%':
      if (!isPython || isNumber(left) || (!isText(left) && isNumber(right)))
        return arithmetic(run, operator, left, right)
      return formatted(
        left,
        right.depth > 0 ? right : valueWith(listOf([right]), {taints: right.taints}),
        '%',
        run.step(node.at, 'joined'),
      )
    case '/':
      // pathlib joins with it.
      if (!isPython || isNumber(left) || isNumber(right)) return arithmetic(run, operator, left, right)
      return valueWith(separated([left, right], constantOf('/'), run.step(node.at, 'joined')), {
        names: ['pathlib.Path()'],
      })
    default:
      return arithmetic(run, operator, left, right)
  }
}
