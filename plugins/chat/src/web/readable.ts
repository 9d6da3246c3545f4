import {CliError} from '@terminal221b/contracts'
import {TimeLimit} from '@terminal221b/kit/heavy-work'
import {isBinary, markedEncoding} from '@terminal221b/kit/text'
import {convert, type FormatCallback, type SelectorDefinition} from 'html-to-text'

const SNIFFED_BYTES = 1024
const MAX_DEPTH = 200
const TIMEOUT_MS = 10_000
const CHARSET = /(?:charset|encoding)\s*=\s*["']?([\w-]+)/i
/** Not `head`: where a page leaves out its end tag, the parser puts everything inside it. */
const UNREAD = ['title', 'script', 'style', 'template', 'svg', 'iframe', 'nav', 'select', '[hidden]']

export const isTextType = (contentType: string): boolean =>
  /^\s*($|text\/|application\/([\w.-]+\+)?(json|x-ndjson|xml|javascript|(x-)?yaml|toml|x-sh)\s*(;|$))/i.test(
    contentType,
  )

function decoded(body: Buffer, declared: string | undefined): string {
  try {
    // Without `stream`, Node 20 reads windows-1252 as ISO 8859-1.
    return new TextDecoder(markedEncoding(body) ?? declared).decode(body, {stream: true})
  } catch {
    // A charset that does not exist.
    return body.toString()
  }
}

const heading: FormatCallback = (element, walk, builder) => {
  builder.openBlock({leadingLineBreaks: 2})
  builder.addLiteral(`${'#'.repeat(Number(element.name?.slice(1)))} `)
  walk(element.children, builder)
  builder.closeBlock({trailingLineBreaks: 2})
}

const row: FormatCallback = (element, walk, builder) => {
  builder.openBlock({leadingLineBreaks: 1})
  walk(element.children, builder)
  builder.addLiteral('|')
  builder.closeBlock({trailingLineBreaks: 1})
}

const image: FormatCallback = ({attribs}, _walk, builder) => builder.addInline(attribs.alt ?? '')

function htmlText(html: string, url: URL): string {
  const pathRewrite = (link: string): string => URL.parse(link, url.href)?.href ?? link
  const selectors: SelectorDefinition[] = [
    ...UNREAD.map((selector) => ({selector, format: 'skip'})),
    ...[1, 2, 3, 4, 5, 6].map((level) => ({selector: `h${level}`, format: 'markedHeading'})),
    {selector: 'a', options: {pathRewrite, hideLinkHrefIfSameAsText: true}},
    {selector: 'a[href^="#"]', format: 'inline'},
    {selector: 'img', format: 'altText'},
    ...['dt', 'dd'].map((selector) => ({
      selector,
      format: 'block',
      options: {leadingLineBreaks: 1, trailingLineBreaks: 1},
    })),
    // Aligning columns would pad every cell to the size of the largest.
    {selector: 'tr', format: 'row'},
    ...['td', 'th'].map((selector) => ({selector, format: 'inlineSurround', options: {prefix: '| ', suffix: ' '}})),
  ]
  const formatters = {markedHeading: heading, altText: image, row}
  const run = (): string =>
    convert(html, {wordwrap: false, selectors, formatters, limits: {maxDepth: MAX_DEPTH, ellipsis: '…'}})
  try {
    // Parsing is quadratic in the depth of nesting.
    return new TimeLimit().run(TIMEOUT_MS, run)
  } catch (cause) {
    throw new CliError('limit_exceeded', 'The page is too tangled to be turned into text.', [], {cause})
  }
}

export function readableText(body: Buffer, contentType: string, url: URL): string {
  const start = body.toString('latin1', 0, SNIFFED_BYTES)
  const isHtml = contentType
    ? /^\s*(text\/html|application\/xhtml)/i.test(contentType)
    : /<(!doctype )?html/i.test(start)
  const declared = CHARSET.exec(contentType)?.[1] ?? (isHtml ? CHARSET.exec(start)?.[1] : undefined)
  if (isBinary(body) && !/^utf-16/i.test(declared ?? '')) throw new CliError('invalid_input', 'The page is not text.')
  const text = decoded(body, declared)
  return isHtml ? htmlText(text, url) : text
}
