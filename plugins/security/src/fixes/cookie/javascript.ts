import type {Syntax} from '../../flow/parse/syntax.ts'
import {argumentAfter, callAt, callOf} from '../calls.ts'
import {decline, type FixRequest} from '../fixer.ts'
import {styled, styleOf} from '../languages/javascript.ts'
import {entryOf} from '../origins/sink.ts'
import type {SourceFile} from '../source-file.ts'
import {valueOf} from '../variables.ts'
import {type Change, declineToHide, isForScripts, turnedOn} from './flags.ts'

/** Over plain HTTP, `secure: true` makes express-session set no cookie, and the cookies package throw. */
type Library = 'express-session' | 'cookies' | 'other'

function changesIn(request: FixRequest, options: Syntax, library: Library, name: Syntax | undefined): Change[] {
  const {file} = request
  const off = (key: RegExp): Syntax | undefined => {
    const value = entryOf(options, key)?.field('value')
    return value && valueOf(file, value).text === 'false' ? value : undefined
  }
  const secure = off(/^secure$/)
  const httpOnly = off(/^httpOnly$/)
  // Left undefined, the cookies package follows the connection.
  const code = {'express-session': styled(file, "'auto'"), cookies: 'undefined', other: 'true'}[library]
  const isCsrf = /[cx]srf/i.test(name?.text ?? '')
  return [
    ...(secure ? [turnedOn(request, library === 'other' ? 'secure' : 'auto', secure, name, code)] : []),
    ...(httpOnly && !(isCsrf && secure) ? [turnedOn(request, 'httpOnly', httpOnly, name)] : []),
  ]
}

function libraryOf(file: SourceFile, callee: string): Library {
  if (/\b(ctx|this)\.cookies\.set$/.test(callee) || /^cookieSession$/.test(callee)) return 'cookies'
  if (/(^|\.)(cookie|setCookie|cookies\.set)$/.test(callee))
    return /['"]cookies['"]/.test(file.text) ? 'cookies' : 'other'
  if (/['"](express-session|@fastify\/session)['"]/.test(file.text)) return 'express-session'
  return /['"](cookie|koa)-session['"]/.test(file.text) ? 'cookies' : 'other'
}

export function javascriptChanges(request: FixRequest): Change[] {
  const {file, span} = request
  const node = file.nodeAt(span)
  const call = callOf(node)
  const object = (code: string): string => styled(file, `{${styleOf(file).padding}${code}${styleOf(file).padding}}`)
  if (!call) {
    const isCsrf = /[cx]s(ur|r)f/i.test(callAt(file, span)?.name.text ?? '')
    const library = libraryOf(file, '')
    if (isCsrf && /httpOnly\s*:\s*false/.test(node.text)) declineToHide()
    if (library === 'other' && !isCsrf)
      decline('The fix cannot tell which library takes these options, and some set no Secure cookie over plain HTTP.')
    return changesIn(request, node.children.at(-1) ?? node, isCsrf ? 'other' : library, undefined)
  }
  const library = libraryOf(file, node.field('function')?.text ?? '')
  const [first, second, third] = call.args
  const options = valueOf(file, call.args.at(-1) ?? node)
  if (call.name.text === 'cookie' && second && !third) {
    const flags = isForScripts(request, first) ? ['secure' as const] : ['httpOnly' as const, 'secure' as const]
    const edit = argumentAfter(file, second, object(flags.map((flag) => `${flag}: true`).join(', ')))
    return flags.map((flag, index) => ({flag, edits: index === 0 ? [edit] : []}))
  }
  if (options.kind !== 'object') return []
  const changes = changesIn(
    request,
    options,
    library,
    second ? first : entryOf(options, /^(name|key)$/)?.field('value'),
  )
  const last = options.children.at(-1)
  if (changes.length > 0 || library !== 'express-session' || !last) return changes
  if (options.child('spread_element')) decline("Other options are spread into these, and may hold the cookie's own.")
  return [{flag: 'auto', edits: [argumentAfter(file, last, `cookie: ${object("secure: 'auto'")}`)]}]
}
