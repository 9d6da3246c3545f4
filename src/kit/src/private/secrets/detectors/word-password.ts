import {credential} from '../positions/credential.ts'
import {type Detector, matchAt} from '../rule.ts'
import {GENERIC_PASSWORD} from './named-value.ts'

const VARIABLE =
  /(?<=^(?:# ?|export |[ \t]{1,40})?[A-Z][A-Z\d_]{0,60}_)PASS(?:WORD|WD)?=([a-z]{8,24})(?=$|[ \t]{1,40}#)/my
const NEARBY = 400

/** In an environment variable a plain word can be no label or identifier, so it is the password, and a weak one. */
export const wordPassword: Detector = {
  keywords: ['PASSWORD=', 'PASSWD=', 'PASS='],
  detect(text, at, options) {
    const [assigned, word] = matchAt(VARIABLE, text, at) ?? []
    if (assigned === undefined || word === undefined) return undefined
    const end = at + assigned.length
    // A demo's password repeats the name of its user, its database or its project.
    const around = options.path + text.slice(Math.max(0, at - NEARBY), at) + text.slice(end, end + NEARBY)
    if (around.toLowerCase().includes(word)) return undefined
    return credential(
      text,
      {text: word, start: end - word.length},
      {rule: GENERIC_PASSWORD, evidence: 'anything'},
      options,
    )
  },
}
