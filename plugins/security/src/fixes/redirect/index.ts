// A redirect's target goes through a check that keeps it on the site.
import type {Syntax} from '../../flow/parse/syntax.ts'
import {bare, type Call, callOf} from '../calls.ts'
import {decline, type Fixer, type FixRequest} from '../fixer.ts'
import {declaredType} from '../origins/definitions.ts'
import {Functions, type Place} from '../origins/functions.ts'
import {choicesOf, constantOf, endsOf} from '../origins/parts.ts'
import {dependsOnRequest, ingredientsOf, isMadeElsewhere, isRequestText, wordsOf} from '../origins/request.ts'
import {entryOf, sinkOf} from '../origins/sink.ts'
import {piecesOf} from '../pieces.ts'
import {type Edit, nodesUnder, type SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'
import {checkAt} from './helpers.ts'

const KEYWORDS = ['location', 'url', 'to', 'redirect_to']
const STATUS = /^3\d\d$|status|^code$|\.SC_/i
const VIEW_PREFIX = 'redirect:'
const ABSOLUTE = /^([a-z][\w+.-]*:|\/\/)/i
const LEAVES_THE_SITE = /redirect_?uri|oauth|saml|\bsso|authori[sz]|checkout|payment|external|outbound|signed/i
const COMES_BACK = /^(next|return|back|redirect|continue|from|referr?er)$/
const OWN_URL = /\b(req|request)\.url$|\blocation\b|referr?er|\b(host(name)?|origin)\b/i
/** These name the site's own host, or may. */
const WHOLE_URL = /\.URL\.String\(\)$|\.getRequestURL\(\)$|\brequest\.(base_)?url$|referr?er\W*$/i
const ELSEWHERE = 'The target may be meant to be on another site. Check its host against a list of your own.'

function targetOf(file: SourceFile, {name, args, keywords}: Call): Syntax | undefined {
  if (/^(open|importScripts|setAttribute|attr)$/.test(name.text))
    decline(
      'A link or a script may be meant to be on another site. Check its scheme and host against a list of your own.',
    )
  const header = args.map((each) => entryOf(each.kind === 'object' ? each : undefined, /^location$/i)).find(Boolean)
  if (header)
    return header.field('value') ?? decline('Write the Location header as a key and a value, and fix it again.')
  if (args[1] && /^(["'`]location["'`]|(\w+\.)*LOCATION\w*)$/i.test(args[0]?.text ?? '')) return args[1]
  if (file.language === 'go' && args.length === 4) return args[2]
  return (
    KEYWORDS.map((key) => keywords.get(key)).find(Boolean) ??
    (args[1] && STATUS.test(args[0]?.text ?? '') ? args[1] : args[0])
  )
}

/** The text of the target: each side of a choice, and what a URL object or bytes are made from. */
function textsOf(file: SourceFile, node: Syntax): Syntax[] {
  const choices = choicesOf(file, bare(node))
  if (choices) return choices.flatMap((each) => textsOf(file, each))
  const made = callOf(valueOf(file, node))
  if (made?.receiver && made.name.text === 'encode' && file.language === 'python') return textsOf(file, made.receiver)
  const [text, base] = made?.args ?? []
  if (text && /^(new URI|URI\.create|new URL)\(/.test(made?.node.text ?? '') && (base || file.language === 'java')) {
    if (base && file.language === 'java')
      decline('The URI is made of several parts. Check its host against a list of your own.')
    return textsOf(file, text)
  }
  if (
    file.language === 'java' &&
    /UR[IL]$/.test(declaredType(file, node) ?? made?.name.text.replace(/^(encode|get).*/, '') ?? '')
  )
    decline('The fix cannot find the text that the URI is made from. Check its host against a list of your own.')
  return constantOf(file, bare(node)) === undefined ? [node] : []
}

/** `new URL` with no base takes only a URL that names its host, so the code expects one. */
function isForeignUrl(file: SourceFile, node: Syntax): boolean {
  const value = valueOf(file, node)
  const whole = /\.(href|toString\(\))$/.test(value.text) ? (callOf(value)?.receiver ?? value.field('object')) : value
  const made = whole && callOf(valueOf(file, whole))
  const [text, base] = made?.name.text === 'URL' && file.language === 'javascript' ? made.args : []
  return text !== undefined && !base && !OWN_URL.test(valueOf(file, text).text)
}

function refuseOtherSites(request: FixRequest, functions: Functions, node: Syntax): void {
  const {file, strength} = request
  const {texts, ends} = endsOf(functions, {file, node})
  // A link that is looked up or built by a library is the program's choice, though the visitor has a say in it.
  const isChosen = (end: Place): boolean =>
    isMadeElsewhere(end) || (dependsOnRequest(request, end) && !isRequestText(request, end))
  const defaults = ends.flatMap(
    (end) =>
      callOf(end.node)
        ?.args.slice(1)
        .flatMap((each) => constantOf(end.file, each) ?? []) ?? [],
  )
  const isAbsolute = (text: string): boolean => ABSOLUTE.test(text.replace(VIEW_PREFIX, ''))
  if ([...texts, ...defaults].some(isAbsolute) || ends.some(isChosen)) decline(ELSEWHERE)
  const made = [node, ...ends.flatMap((end) => [end.node, ...ingredientsOf(end, true)])]
  if (made.some(({text}) => LEAVES_THE_SITE.test(text)) || isForeignUrl(file, node)) decline(ELSEWHERE)
  const isWeak = strength === 'unknown' || strength === 'parameter'
  if (isWeak && !wordsOf(bare(node)).some((word) => COMES_BACK.test(word))) decline(ELSEWHERE)
  // A list of hosts that is too loose still tells that other sites are wanted.
  const test = file.closest(node, ({kind}) => kind === 'if_statement')?.field('condition')
  if (
    test &&
    [...nodesUnder(test)].some(
      (each) => callOf(each) && /allow|whitelist|trusted/i.test(each.text) && each.text.includes(node.text),
    )
  )
    decline('The target is checked against a list, which lets too much through. Compare whole URLs or hosts there.')
}

/** Spring takes a view's name for a redirect by its prefix, which has to stay outside the check. */
function afterPrefix(file: SourceFile, node: Syntax, opening: string): Edit | undefined {
  const [first, second] = piecesOf(file, node)
  if (first?.kind !== 'text' || first.value !== VIEW_PREFIX || second?.kind !== 'hole' || second.literal)
    return undefined
  return file.insert(second.start, opening)
}

export const keepRedirectLocal: Fixer = async (request) => {
  const {file, finding, facts} = request
  const sink = sinkOf(request, (call) => targetOf(file, call))
  const isView = facts?.reaching.some(({before}) => before.startsWith(VIEW_PREFIX))
  const value = isView ? valueOf(file, sink.value) : sink.value
  if (facts?.reaching.some(({before}) => ABSOLUTE.test(before.replace(VIEW_PREFIX, '').replace('\0', 'a'))))
    decline(ELSEWHERE)
  if (
    /Response$/.test(sink.call?.receiver?.text ?? '') &&
    file.language === 'javascript' &&
    !/^new URL\(.*,/.test(valueOf(file, value).text)
  )
    decline('Response.redirect needs an absolute URL. Resolve the target against the request, and compare the origins.')
  const functions = await Functions.of(request)
  const targets = textsOf(file, value)
  if (targets.length === 0) decline('The fix cannot tell which value is the target.')
  const checks = targets.map((target) => {
    refuseOtherSites(request, functions, target)
    const {name, edits, host, none} = checkAt(file, target, finding.rule === 'js-page-redirect')
    if (!host && [...ingredientsOf({file, node: target}, false)].some(({text}) => WHOLE_URL.test(text)))
      decline("The target may be a whole URL of this site, and the request's host is not at hand to compare it with.")
    const opening = isView
      ? (afterPrefix(file, target, `${name}(`) ??
        decline('The fix cannot find where the target joins the prefix. Check it there.'))
      : file.insert(target.start, `${name}(`)
    const closing = file.insert((isView ? bare(target) : target).end, `${(host ?? none) ? `, ${host ?? none}` : ''})`)
    return {edits, host, wrap: [opening, closing]}
  })
  return {
    summary: 'Keep a redirect on the site',
    caveat: checks.every(({host}) => host)
      ? "A target on any host but the request's own now leads to /."
      : "Any absolute URL now leads to /, even one of this site, since the request's host is not at hand here.",
    edits: [...(checks[0]?.edits ?? []), ...checks.flatMap(({wrap}) => wrap)],
  }
}
