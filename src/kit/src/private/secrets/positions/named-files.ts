// Files whose name says where their credentials stand, when nothing in them does.
import type {Detection, DetectOptions} from '../rule.ts'
import {credential, type Evidence, evidenceUnder, isDetection} from './credential.ts'
import {STORED_CREDENTIAL} from './rules.ts'
import {matching, quotedOr, type ValueReader, wordAt} from './value-syntax.ts'

const restOfLine = matching(/[^\r\n]{0,1023}\S/y)
const toSpace = quotedOr(matching(/\S{1,1024}/y))

/** The end of a file's name, what leads up to each credential in it, and how that is written. */
const LAYOUTS: ReadonlyArray<readonly [name: RegExp, lead: RegExp, value: ValueReader]> = [
  [/(?:netrc|authinfo|msmtprc|esmtprc|fetchmailrc)$/, /(?<!#.{0,200})\bpassword\s{1,20}/g, toSpace],
  [/pgpass(?:\.conf)?$/, /^(?!#)(?:(?:[^:\\\r\n]|\\.){1,200}:){4}/gm, restOfLine],
  [/(?:htpasswd|passwd-s3fs|rsyncd\.secrets)$/, /^[^\s:#]{1,100}:(?:[A-Z\d]{20}:)?/gm, restOfLine],
  [/htdigest$/, /^[^\s:#]{1,100}:[^\r\n:]{1,100}:/gm, restOfLine],
  [/sasl_passwd$/, /^[^\s#]{1,200}[ \t]{1,40}[^\s:]{1,100}:/gm, restOfLine],
  [/userlist\.txt$/, /^"[^"\r\n]{1,100}" (?=")/gm, wordAt],
  [/jmxremote\.password$/, /^\w{1,60}[ \t]{1,40}/gm, restOfLine],
  [/(?:(?:chap|pap)-secrets|davfs2\/secrets)$/, /^[^\s#]{1,200}[ \t]{1,40}\S{1,100}[ \t]{1,40}/gm, toSpace],
]
/** Spares nearly every file the closer look. */
const TELLING_PATH = /pass|secret|token|key|pw|rc$|authinfo|htdigest|userlist|cookie$/i
const ONE_WORD = /^(\s{0,8})(\S{6,1024})\s{0,8}$/
const PLAIN_EXTENSION = /\.(?:txt|text|dat)$/

/** What the file's one word must show. Docker Compose and others keep each secret in a file of a `secrets` folder. */
function evidenceInFile(path: string): Evidence | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1).replace(PLAIN_EXTENSION, '')
  if (/\.(?!key$|secret$|token$|pass(?:word)?$|pwd?$|cookie$)\w+$/.test(name.slice(1))) return undefined
  if (/^\.erlang\.cookie$|vault[_.-]?pass|keyfile$/.test(name)) return 'mixed'
  return evidenceUnder(name) ?? (/(?:^|\/)\.?secrets\/[^/]+$/.test(path) ? 'random' : undefined)
}

export function credentialsByPath(text: string, options: DetectOptions): Detection[] {
  const {path} = options
  if (!TELLING_PATH.test(path)) return []
  const [, lead, read] = LAYOUTS.find(([name]) => name.test(path)) ?? []
  if (lead && read) {
    const position = {rule: STORED_CREDENTIAL, evidence: 'anything'} as const
    return Array.from(text.matchAll(lead), (match) =>
      credential(text, read(text, match.index + match[0].length), position, options),
    ).filter(isDetection)
  }
  const [, blanks = '', word] = ONE_WORD.exec(text) ?? []
  const evidence = word && evidenceInFile(path)
  if (!word || !evidence) return []
  return [credential(text, {text: word, start: blanks.length}, {rule: STORED_CREDENTIAL, evidence}, options)].filter(
    isDetection,
  )
}
