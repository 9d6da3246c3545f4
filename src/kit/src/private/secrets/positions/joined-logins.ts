// `user:password` in one string, on its way to Basic authentication.
import type {Phrase} from './phrase.ts'
import {afterColon, quotedAt, wordAt} from './value-syntax.ts'

const LOGIN = String.raw`(?=["'\x60]?[\w.@-]{1,60}:(?!//))`
const STRING = String.raw`["'][^\r\n]{1,300}?["']`
const value = afterColon(quotedAt)

export const JOINED_LOGINS: readonly Phrase[] = [
  {keywords: ['CURLOPT_USERPWD', 'CURLOPT_PROXYUSERPWD'], lead: String.raw`\w{15,20}(?:,| ?=>) ?${LOGIN}`, value},
  {
    keywords: ['btoa(', '64encode(', '64_encode(', 'encode64(', 'EncodeToString('],
    lead: String.raw`\w{4,14}\((?:b|\[\]byte\()?${LOGIN}`,
    value,
    evidence: 'mixed',
  },
  {
    keywords: ['Buffer.from(', 'Buffer('],
    lead: String.raw`Buffer(?:\.from)?\(${LOGIN}(?=${STRING}\)\.toString\(["']base64)`,
    value,
    evidence: 'mixed',
  },
  {
    keywords: ['GetBytes('],
    lead: String.raw`(?<=ToBase64String\([\w.]{0,40})GetBytes\(${LOGIN}`,
    value,
    evidence: 'mixed',
  },
  {
    keywords: ['echo -n '],
    lead: String.raw`echo -n ${LOGIN}(?=\S{1,300} ?\| ?base64)`,
    value: afterColon(wordAt),
    evidence: 'mixed',
  },
  // How the values of a Kubernetes Secret are made.
  {
    keywords: ['echo -n '],
    lead: String.raw`echo -n (?!${LOGIN})(?=\S{1,300} ?\| ?base64(?! -+d))`,
    evidence: 'mixed',
    onlyForRedaction: true,
  },
]
