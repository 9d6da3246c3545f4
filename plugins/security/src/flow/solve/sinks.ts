import type {Sink} from '../models/model.ts'
import {isNeverOption} from '../models/programs.ts'
import {BITS, LIKELY_CLEAN, PREFIXED, type Weakness} from '../weaknesses.ts'
import {partsAt} from './checks.ts'
import {type Hit, NONE, type SinkLocation, type Taint, type Value} from './domain.ts'
import type {Invocation} from './invocation.ts'
import type {Run} from './run.ts'
import {HOLE, isFromSource} from './taint.ts'
import {formatted} from './text.ts'
import {elementOf, HARMLESS, listOf, soleConstant, taintsIn, valueWith} from './value.ts'

/** For one sink in one function. More say nothing new. */
const MAX_HITS_AT_SITE = 24

/** The text ahead of the data has not settled the host: nothing, a scheme, or a name that can be made longer. */
const CHOOSES_HOST = /^$|^(([a-z+\0]+:)?\/\/|[a-z]+:)[\w.:@-]*$/i

function isPlacedFor(weakness: Weakness, before: string): boolean {
  if (weakness === 'ssrf') return CHOOSES_HOST.test(before)
  if (weakness === 'redirect') return before === '/' || CHOOSES_HOST.test(before)
  return weakness !== 'argument' || before === ''
}

/** Keeps the hit, unless it is harmless or nothing could come of it. */
export function addHit(run: Run, hit: Hit): void {
  const {location, taint, wantsKey, via} = hit
  const {sink} = location
  const {origin, before} = taint
  if (!wantsKey && (taint.cleaned & BITS[sink.weakness] || !isPlacedFor(sink.weakness, before))) return
  if (sink.text && !sink.text.test(before || (taint.cleaned & PREFIXED ? HOLE : ''))) return
  if (!origin.frame) {
    const isWeak = !isFromSource(taint)
    if (isWeak && (sink.needsSource || taint.cleaned & LIKELY_CLEAN)) return
    if (!run.library.ruleFor(sink, origin.strength)) return
  }
  const {hits} = run.summary
  let atLocation = 0
  const places = (run.hitsAt ??= new Map<number, number[]>()).get(location.at) ?? []
  for (const index of places) {
    const known = hits[index] as Hit
    if (known.location.sink !== sink || known.location.module !== location.module) continue
    if (known.taint.origin !== origin || known.wantsKey !== wantsKey) continue
    const isSameWay = !isFromSource(taint) || known.via === via
    if (
      isSameWay &&
      known.taint.path === taint.path &&
      known.taint.isExact === taint.isExact &&
      !known.taint.before === !before
    ) {
      if ((taint.trace?.length ?? 0) < (known.taint.trace?.length ?? 0) && known.taint.before === before)
        hits[index] = hit
      if (known.taint.before === before || atLocation > 1) return
    }
    if (++atLocation >= (isFromSource(taint) ? MAX_HITS_AT_SITE : MAX_HITS_AT_SITE / 4)) return
  }
  run.hitsAt.set(location.at, [...places, hits.push(hit) - 1])
}

/** The data in a value that counts for a sink of this form. */
export function dataFor(form: Sink['form'], value: Value): readonly Taint[] {
  if (form === 'string' || form === 'response') {
    // A whole body or query is an object, which is sent as JSON.
    const isObject = (taint: Taint): boolean =>
      isFromSource(taint) &&
      (taint.isExact || form === 'response') &&
      !(taint.cleaned & BITS.nosql) &&
      !taint.path.includes('.')
    return value.fields || value.items ? NONE : value.taints.filter((taint) => !isObject(taint))
  }
  if (form !== 'query') return taintsIn(value)
  // Under `$eq` or `$in` an object is only a value, and `where` is an SQL mapper's.
  const inner = [...(value.fields ?? NONE)].filter(
    ([key]) => !/^\$|^(where|include)$/.test(key) || /^\$(and|or|nor|not|match|elemMatch)$/.test(key),
  )
  const contents = [...inner.map(([, field]) => field), ...(value.items ?? NONE), ...(value.rest ? [value.rest] : NONE)]
  return [...value.taints, ...contents.flatMap((each) => dataFor(form, each))]
}

export function reach(run: Run, location: SinkLocation, taints: readonly Taint[], wantsKey = false): void {
  for (const taint of taints) addHit(run, {location, taint, wantsKey, via: location.at})
}

const SHELL = /(^|[\\/])((ba|z|da|k)?sh|cmd(\.exe)?|powershell(\.exe)?|pwsh)$/i
const variants = new WeakMap<Sink, Partial<Record<'program' | 'argument', Sink>>>()

/** The sink of which each `program` variant is one. */
const wholes = new WeakMap<Sink, Sink>()

function variantOf(sink: Sink, kind: 'program' | 'argument'): Sink {
  const known = variants.get(sink) ?? {}
  variants.set(sink, known)
  const variant = (known[kind] ??= {
    ...sink,
    needsSource: true,
    ...(kind === 'argument' && {weakness: 'argument', rule: undefined}),
  })
  if (kind === 'program') wholes.set(variant, sink)
  return variant
}

/** The program, a shell's script and an ordinary argument are three different dangers. */
function reachWords(run: Run, location: SinkLocation, values: readonly Value[]): void {
  const words = values.flatMap((value) => value.items ?? [value])
  const isShell = ({constants}: Value): boolean => constants.some((constant) => SHELL.test(String(constant)))
  const spelt = words.map((word) => (word.isOpen ? undefined : soleConstant(word)?.toString()))
  let hasShell = false
  let isScript = false
  // cmd reads all that follows its switch as one line.
  let isLine = false
  for (const [index, word] of words.entries()) {
    if (soleConstant(word) === '--' && !hasShell) return
    const unordered = word.rest ? elementOf(word) : HARMLESS
    isScript ||= isLine || isShell(unordered)
    const sink = isScript ? location.sink : variantOf(location.sink, index === 0 && !word.rest ? 'program' : 'argument')
    if (sink.weakness !== 'argument' || word.rest || !isNeverOption(spelt, index))
      reach(run, {...location, sink}, taintsIn(word))
    isScript =
      (hasShell || index === 1) &&
      word.constants.some((constant) => /^(-\w*c|\/[ck]|-Command)$/i.test(String(constant))) &&
      (hasShell || !soleConstant(words[0] ?? HARMLESS))
    isLine ||= isScript && word.constants.some((constant) => /^\/[ck]$/i.test(String(constant)))
    hasShell ||= isShell(word)
  }
}

/** A parameter that was taken for a program's name may be given all its words. Returns whether it was. */
export function reachPassedWords(run: Run, {location, taint}: Hit, argument: () => Value): boolean {
  const sink = taint.isExact && location.sink.form === 'words' ? wholes.get(location.sink) : undefined
  const list = sink && argument()
  if (!sink || !(list?.items ?? list?.rest)) return false
  reachWords(run, {...location, sink}, [list])
  return true
}

export function checkSink(run: Run, sink: Sink, call: Invocation): void {
  const {node, args, spread} = call
  if (!node || (run.state.facts.get(run.output) ?? 0) & BITS[sink.weakness]) return
  const at = sink.at ?? (call.value ? '$VALUE' : 0)
  const location = {module: run.module, at: node.at, end: node.end, sink, receiver: call.receiver?.names}
  const following = (): Value[] =>
    [...args.slice(Number(at)), ...(spread ? [valueWith(listOf([]), {items: undefined, rest: spread})] : NONE)].map(
      (arg) => run.state.settle(arg),
    )
  if (sink.form === 'words' && typeof at === 'number') return reachWords(run, location, following())
  if (sink.form === 'format') {
    const [template = HARMLESS, ...values] = following()
    return reach(run, location, formatted(template, listOf(values), '%').taints)
  }
  for (const {value, span} of partsAt(run, call, at)) {
    const settled = run.state.settle(value)
    if (sink.form === 'words') reachWords(run, location, [settled])
    else
      reach(
        run,
        sink.isAtValue && span ? {...location, at: span.start, end: span.end} : location,
        dataFor(sink.form, settled),
      )
  }
}

const BUILT_HTML: Sink = {
  weakness: 'xss',
  rule: 'js-html-from-parameter',
  text: /^\s*<(a|b|i|p|em|strong|span|div|li|ul|t[dhr]|table|img|option|h[1-6]|pre|code|button|iframe|html)[\s>]/i,
}

/** A function gives back HTML with one of its parameters in it. */
export function checkReturnedHtml(run: Run, {text, taints}: Value, {at, end}: {at: number; end: number}): void {
  if (run.module.ir.language !== 'javascript' || !text.includes('<')) return
  // Whoever escapes some of the pieces has decided about the others.
  if (taints.some(({cleaned}) => cleaned & (BITS.xss | LIKELY_CLEAN))) return
  reach(
    run,
    {module: run.module, at, end, sink: BUILT_HTML},
    taints.filter(({origin}) => origin.frame === run.frame),
  )
}

const SECRET_NAME =
  /(secret|passw(or)?d|api_?key|otp|csrf|nonce|salt|session_?(id|key)|(?<!for|from)token|(reset|verif\w*|auth\w*|confirm\w*|invite|activation|recovery)_?(code|key|hash))$/i
const GUESSED: Sink = {weakness: 'random'}

/** A guessable value is given to something whose name says that it must not be guessed. */
export function checkSecretName(
  run: Run,
  name: string,
  {taints}: Value,
  {at, end}: {at: number; end: number},
  isFunction = false,
): void {
  const guessable = taints.length > 0 ? taints.filter(({origin}) => origin.strength === 'guessable') : NONE
  if (guessable.length === 0 || !SECRET_NAME.test(name)) return
  // One draw called `token` is a word of a vocabulary or a marker.
  const counted = guessable.filter(({isExact}) => isFunction || !isExact || name !== 'token')
  reach(run, {module: run.module, at, end, sink: GUESSED}, counted)
}
