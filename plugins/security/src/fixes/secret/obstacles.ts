// What rules out a look-up in the environment, told from the text alone. Every scan asks, so no parser is used.
import {isTestPath} from '@terminal221b/kit/findings'
import {typeOfPath} from '../../code/languages.ts'
import type {Span} from '../../code/rule.ts'

const TYPES = /^(?:javascript|typescript|tsx|vue|svelte|python|java|go)$/
/** Nobody edits these by hand. */
const NOT_OURS = /(?:^|\/)(?:node_modules|vendor|third_party|site-packages|dist)\/|\.(?:min|bundle)\.js$|\.d\.[cm]?ts$/
const BROWSER_PATH =
  /(?:^|\/)(?:public|static|assets|www|wwwroot|webapp|browser|front-?end)\/|(?:^|\/)src\/environments\/|\.(?:[jt]sx|vue|svelte)$/
const BROWSER_CODE =
  /^\s*['"]use client['"]|(?<![\w.])(?:window\.\w|document\.(?:get|query|create|add|body|cookie)|(?:local|session)Storage\.|new XMLHttpRequest|import\.meta\.env\b|\$\.ajax\(|chrome\.runtime)|(?:from |require\()['"](?:react|vue|svelte|jquery|@angular\/|firebase\/)/m
const SERVER_CODE =
  /^\s*['"]use server['"]|^#!|(?:from |require\(|import )['"](?:node:|(?:express|fastify|koa|fs|https?|child_process|server-only)['"])/m
const COMMENT = /^\s*(?:\/\/|\/\*|\*\s|#)/
const CONSTANT_ONLY: Readonly<Record<string, RegExp>> = {
  java: /^\s*(?:@\w+\([^)]*|case\s[^:>]*)$/,
  python: /^\s*case\s[^:=]*$/,
  typescript: /^\s*(?:export )?type\s/,
}
/** The end of a look-up that has a fallback, up to the fallback's quote. */
const FALLS_BACK = /env\w*(?:\.\w+)?(?:\(\s*["']\w+["'],\s*(?:default=)?|\s*(?:\|\||\?\?)\s*)["'`]$/i
const FOR_DEVELOPMENT = /^(?:django-insecure|insecure|dev(?:elopment)?|test)[-_]/i
/** A minified file is one line. */
const MAX_LINE = 2000

export const NOT_A_STRING = 'The secret is not in a string of the code, so no look-up can take its place. Remove it.'
export const NEEDS_CONSTANT = 'The language needs a constant here, which a look-up in the environment is not.'

/** A test's secret is made up, or is what it tests. */
export function mayHaveFix(path: string): boolean {
  return (
    TYPES.test(typeOfPath(path) ?? '') &&
    !isTestPath(path) &&
    !/(?:^|\/)tests?\.\w+$/.test(path) &&
    !NOT_OURS.test(path)
  )
}

export function obstacleInFile(path: string, text: string): string | undefined {
  if (/^(?:\/\/|#) (?:Code g|G)enerated .*DO NOT EDIT/m.test(text.slice(0, 2000)))
    return 'The file is generated. Take the secret out of what it is generated from.'
  if (/^(?:python|java|go)$/.test(typeOfPath(path) ?? '') || SERVER_CODE.test(text)) return undefined
  return BROWSER_PATH.test(path) || BROWSER_CODE.test(text)
    ? 'This looks like code for a browser, which has no environment and shows every value. Use the secret on a server.'
    : undefined
}

export function obstacleAt(path: string, text: string, {start, end}: Span): string | undefined {
  const window = text.slice(Math.max(0, start - MAX_LINE), start)
  const before = window.slice(window.lastIndexOf('\n') + 1)
  const isQuoted = /["'`]/.test(before) || (before.trim() === '' && /(?:`|"""|''')\\?\s*$/.test(window))
  if (COMMENT.test(before) || !isQuoted) return NOT_A_STRING
  if (FOR_DEVELOPMENT.test(text.slice(start, end)) && FALLS_BACK.test(window))
    return 'It is a fallback for development and tests, which would fail without it. Set the variable in production.'
  return CONSTANT_ONLY[typeOfPath(path) ?? '']?.test(before) ? NEEDS_CONSTANT : undefined
}
