// Data is escaped where it joins markup. Where a page is given data alone, it is given it as text.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {HOLE} from '../../flow/solve/taint.ts'
import {type Call, callOf, scopeOf} from '../calls.ts'
import {decline, type Fixer, type FixRequest} from '../fixer.ts'
import {endsOf, type Part, printed, textOf} from '../origins/parts.ts'
import {Functions} from '../origins/functions.ts'
import {type Sink, sinkOf} from '../origins/sink.ts'
import {type Edit, nodesUnder, type SourceFile} from '../source-file.ts'
import {openAfter} from './context.ts'
import {escaping} from './escapers.ts'
import {typedAsText} from './plain-text.ts'
import {Values} from './values.ts'

const BODY_KEYWORDS = ['content', 'response', 'body', 'text']
const WRITES = /^(write(ln)?|end|print(ln|f)?|format|append|Fprint(ln|f)?|Write(String)?)$/
/** Any other call at a finding only makes the value, as it does where that is returned or given to jQuery. */
const SENDS =
  /^(send|finish|body|ok|entity|String|Data|Blob|Markup|SafeString|mark_safe|SendString|Send|execCommand|createContextualFragment|bypassSecurityTrustHtml|trustAsHtml|htmlSafe|format_html|html|HTML(Blob)?|(insertAdjacent|unsafe|parse)HTML|setHTMLUnsafe)$|[rR]esponse/
const IN_PAGE = /^js-(dom-html|react-raw-html|html-from-parameter)$/
const CAVEAT = 'Markup or entities that the value was meant to carry now show as text.'
const PLAIN_CAVEAT =
  'A client that takes the response for plain text now gets entities. If it is not a page, set its content type instead.'

function bodyOf({name, receiver, args, keywords}: Call): Syntax | undefined {
  if (/^Execute/.test(name.text)) decline('text/template escapes nothing. Import html/template in its place.')
  if (receiver?.text === 'template' && name.text !== 'HTML')
    decline('The value is marked as code, a URL or attributes. Pass it as a plain string, which the template escapes.')
  if (name.text === 'bypassSecurityTrustScript')
    decline('The value is trusted as a script, which no escaping makes safe.')
  if (name.text === 'WriteTo') return receiver
  if (!WRITES.test(name.text) && !SENDS.test(name.text)) return undefined
  const isLast = /^(insertAdjacentHTML|execCommand|HTML(Blob)?|Data|Blob|WriteString)$/.test(name.text)
  const isSecond = /^(Fprint(ln|f)?|String)$/.test(name.text) || /Locale/.test(args[0]?.text ?? '')
  return args.at(isLast ? -1 : isSecond ? 1 : 0) ?? BODY_KEYWORDS.map((key) => keywords.get(key)).find(Boolean)
}

/** All that a call prints, in order. */
function printedBy(functions: Functions, file: SourceFile, {name, args}: Call, first: Syntax): Part[] | undefined {
  const rest = args.slice(Math.max(0, args.indexOf(first)))
  // A format that is data is escaped like any other text, but one that is markup hides where its values go.
  const isData = rest.length === 1 || !endsOf(functions, {file, node: first}).texts.some((text) => /[<%]/.test(text))
  if (/^(F?printf|format|String)$/.test(name.text))
    return printed(file, rest) ?? (isData ? [{file, node: first}] : undefined)
  if (name.text === 'write' && file.language === 'java' && rest.length > 1) return undefined
  const takesMany =
    /^(Fprint(ln)?|writeln)$/.test(name.text) ||
    (name.text === 'write' && /document/.test(file.parentOf(name)?.text ?? ''))
  return (takesMany ? rest : [first]).map((node) => ({file, node}))
}

/** For each call that writes, what the earlier writes of its function have left open. */
function openAtWrites(file: SourceFile): Map<Syntax, string> {
  const found = new Map<Syntax, string>()
  const open = new Map<Syntax, string>()
  const writes = [...nodesUnder(file.root)]
    .flatMap((node) => callOf(node) ?? [])
    .filter(({name}) => WRITES.test(name.text))
  for (const {node, args} of writes.sort((a, b) => a.node.end - b.node.end)) {
    const scope = scopeOf(file, node)
    const parts = args.flatMap((each) => textOf({file, node: each}) ?? HOLE)
    const text = parts.map((part) => (typeof part === 'string' ? part : HOLE)).join('')
    found.set(node, open.get(scope) ?? '')
    open.set(scope, openAfter(open.get(scope) ?? '', text))
  }
  return found
}

/** The edit that makes a sink take text, if it has such a form. */
function asText({file, facts}: FixRequest, {node, call, name}: Sink): Edit | undefined {
  const property = node.children[0]?.field('property')
  if (name === 'innerHTML' && property && node.kind === 'assignment_expression')
    return file.replace(property, 'textContent')
  if (name === 'html' && node.kind === 'pair' && node.children[0]) return file.replace(node.children[0], 'text')
  const isJQuery = /\$|jquery/i.test(`${call?.receiver?.text} ${facts?.receiver.join()}`)
  return call && name === 'html' && isJQuery ? file.replace(call.name, 'text') : undefined
}

export const escapeHtml: Fixer = async (request) => {
  const {file, span, finding} = request
  if (/^(vue|svelte)$/.test(file.type) && !/<script\b(?![^]*<\/script)/.test(file.text.slice(0, span.start)))
    decline('The directive is there to show HTML. Use a text binding, or sanitise the value.')
  const typing = finding.rule === 'go-reflected-text' ? typedAsText(file, span) : undefined
  if (typing) return {summary: 'Send plain text as plain text', edits: [typing]}
  const sink = sinkOf(request, (call) => (finding.rule === 'js-html-from-parameter' ? undefined : bodyOf(call)))
  const {call, name} = sink
  // Flask takes a status after the body.
  const value = (/^(tuple|expression_list)$/.test(sink.value.kind) && sink.value.children[0]) || sink.value
  const functions = await Functions.of(request)
  const parts =
    (call ? printedBy(functions, file, call, value) : [{file, node: value}]) ??
    decline('The fix cannot tell what this call writes where. Write the data as one escaped value.')
  const {texts, ends} = endsOf(functions, {file, node: value})
  const isBare = !texts.some((text) => text.includes('<'))
  if (isBare && /^(\$|jQuery|appendTo|prependTo|insert(After|Before)|wrap)$/.test(name))
    decline('jQuery takes the value for a selector or for HTML. Look it up with find, which takes only a selector.')
  const isData = ends.some(({node}) =>
    /^(stringify|dumps|toJson|Marshal|writeValueAsString)$/.test(callOf(node)?.name.text ?? ''),
  )
  if (isBare && (isData || texts.some((text) => /^\s*[[{]\s*"|":\s*"?$/.test(text))))
    decline('The response looks like JSON, which escaping would corrupt. Send it with a JSON content type.')
  if (
    /^(send|return)$/.test(name) &&
    texts.length === 0 &&
    ends.some(({node}) => /\b(body|(get_)?json|getlist)\b/.test(node.text))
  )
    decline('The value may be an object, which is sent as JSON. Send it with json, or as plain text.')

  const values = new Values(request, functions, IN_PAGE.test(finding.rule))
  values.collect(parts, file.once(openAtWrites).get(sink.node) ?? '')
  const found = [...values.found.values()]
  const plain = values.isMarkup ? undefined : asText(request, sink)
  if (plain) return {summary: 'Put data into the page as text', caveat: CAVEAT, edits: [plain]}
  const edits = new Map(found.flatMap(escaping).map((edit) => [JSON.stringify(edit), edit]))
  const caveat = isBare && !IN_PAGE.test(finding.rule) ? PLAIN_CAVEAT : CAVEAT
  return {summary: 'Escape data where it joins HTML', caveat, edits: [...edits.values()]}
}
