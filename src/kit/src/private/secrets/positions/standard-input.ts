// A credential that a script writes to a program's standard input.
import {matchAt} from '../rule.ts'
import type {Phrase} from './phrase.ts'
import {GAP, matching, NEXT_LINE, afterColon, type ValueReader, wordAt} from './value-syntax.ts'

const WRITES = String.raw`(?:echo(?: -[ne]{1,2})?|printf(?: ["']?%s(?:\\n)?["']?)?) `
const WORD = String.raw`(?:"[^"\r\n]{1,300}"|'[^'\r\n]{1,300}'|\S{1,300})`
const BLANKS = String.raw`(?: ?\\?${GAP})?`
const READS_PASSWORD = String.raw`(?:(?:[^|;\r\n]|\\\r?\n){0,300}?(?:--(?:password-stdin|with-token|stdin|passphrase-fd)\b|\bsecrets? (?:create|versions add|put|set) )|sudo -k?S|kinit|cryptsetup|vncpasswd|(?:sudo )?(?:smb)?passwd)`
const QUOTED_BEFORE = /(?<=(["'])([^"'\r\n]{1,300})["'] )/y
const pipedTo = (reader: string): string => String.raw`${WRITES}(?=${WORD}${BLANKS}\|${BLANKS}${reader})`

/** A password that must be typed twice has a line break after it. */
const firstLine: ValueReader = (text, at) => {
  const word = wordAt(text, at)
  return word && {start: word.start, text: word.text.replace(/\\n(?:$|(?=.{6}))(?:.*)$/, '')}
}
const afterUser = afterColon(firstLine)

const quotedBefore: ValueReader = (text, at) => {
  const [, , value] = matchAt(QUOTED_BEFORE, text, at) ?? []
  return value === undefined ? undefined : {text: value, start: at - value.length - '" '.length}
}

const keywords = ['echo ', 'printf ']

export const STANDARD_INPUT: readonly Phrase[] = [
  {keywords, lead: pipedTo(READS_PASSWORD), value: firstLine},
  {keywords, lead: pipedTo(String.raw`(?:sudo )?(?:/usr/sbin/)?chpasswd`), value: afterUser},
  // Scripts for expect and ftp
  {
    keywords: ['send "', 'send -- "'],
    lead: String.raw`send (?:-- )?"(?<=ass(?:word|phrase)[^\r\n]{0,40}${GAP}send (?:-- )?")`,
    value: matching(/[^\r\n]{1,200}?(?=\\[rn]")/y),
  },
  {
    keywords: ['ftp -'],
    lead: String.raw`ftp -[^\r\n]{1,100}(?:${NEXT_LINE}[^\r\n]{0,100}\S){0,2}?${NEXT_LINE}(?:user \S{1,100}|quote PASS) `,
  },
  {keywords: ['chpasswd <<<'], lead: 'chpasswd <<< ?', value: afterUser},
  {
    keywords: ['| ConvertTo-SecureString'],
    lead: String.raw`(?=\| ConvertTo)`,
    value: quotedBefore,
  },
  {keywords: ['<<<'], lead: String.raw`(?<=--(?:password-stdin|with-token)[^|;\r\n]{1,200})<<< ?`},
  {
    keywords,
    lead: String.raw`${WRITES}(?=${WORD} ?> ?[\w~$/.-]{0,120}?(?<name>[\w-]{1,60}(?:\.key)?)(?:\.txt)?(?:\s|$))`,
    value: firstLine,
  },
]
