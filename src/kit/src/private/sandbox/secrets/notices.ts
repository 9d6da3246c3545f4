import {basename, relative} from 'node:path'
import {oneLine} from '@terminal221b/contracts'
import {isWithin} from '../../storage/disk.ts'
import type {CommandHost} from '../command-host.ts'
import type {Outcome} from '../outcome.ts'
import type {HiddenFile} from './hidden-files.ts'

const MAX_NAMED = 8
const CURE = 'To show one whole, add its full path to sandbox.readable.'

const NOTICES: Record<HiddenFile['why'], (names: string) => string> = {
  untracked: (names) =>
    `The sandbox hides untracked env and key files, which are blank and read-only: ${names}. ${CURE}`,
  strict: (names) =>
    `The strict sandbox hides tracked env and key files, which are blank and read-only: ${names}. ${CURE} The standard profile shows them all.`,
  credentials: (names) => `The sandbox shows these settings read-only, without their credentials: ${names}. ${CURE}`,
  listed: (names) => `The sandbox hides these tracked files, as sandbox.hidden or a credential's path says: ${names}.`,
}

/** What tools say of a blank key or a missing login, where they name no file. */
const SYMPTOMS: readonly (readonly [output: RegExp, path: RegExp])[] = [
  [
    /\bPEM\b|no start line|\bASN\.?1\b|private key|keystore|SSLError/i,
    /\.(pem|key|p8|p12|pfx|jks|keystore)$|\/id_\w+$/,
  ],
  [/dotenv|environment variable|env(ironment)? var/i, /\.env[^/]*$/],
]
const REFUSED_LOGIN = /\bE?40[13]\b|ENEEDAUTH|unauthori[sz]ed|authentication|credentials/i

/** As a word of its own: `.env` is not named by `process.env` or `.env.example`. */
function isNamedIn(text: string, {path}: HiddenFile): boolean {
  const name = basename(path).replace(/[^\w-]/g, '\\$&')
  return new RegExp(String.raw`(?<![\w.-])${name}(?![\w-]|\.\w)`).test(text)
}

function isPointedAt(file: HiddenFile, output: string): boolean {
  if (isNamedIn(output, file)) return true
  if (file.why === 'credentials') return REFUSED_LOGIN.test(output)
  return SYMPTOMS.some(([symptom, path]) => path.test(file.path) && symptom.test(output))
}

/** Tells of each file once in a run, and again if a command names it, or fails in a way that points at it. */
export function noticesOf(
  files: readonly HiddenFile[],
  {root, argv}: {readonly root: string; readonly argv: readonly string[]},
  {failed, output}: Outcome,
  {memory, directories: {home}}: CommandHost,
): string[] {
  const nameOf = ({path}: HiddenFile): string =>
    isWithin(path, root) ? relative(root, path) : isWithin(path, home) ? `~/${relative(home, path)}` : path
  const command = argv.join(' ')
  const concerned = files.filter((file) => isNamedIn(command, file) || (failed && isPointedAt(file, output)))
  const due = [...concerned, ...files.filter((file) => !memory.announced.has(nameOf(file)))]
  for (const file of due) memory.announced.add(nameOf(file))
  return Object.entries(NOTICES).flatMap(([why, notice]) => {
    const names = [...new Set(due.filter((file) => file.why === why).map(nameOf))]
    const more = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : ''
    return names.length > 0 ? [notice(oneLine(names.slice(0, MAX_NAMED).join(', ')) + more)] : []
  })
}
