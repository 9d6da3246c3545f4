import {AWS_SECRET_KEY} from '../formats/named.ts'
import {looksRandom} from '../plausibility.ts'
import {type Detector, matchAt} from '../rule.ts'

const PAIR = /A[KS]IA[A-Z\d]{16}\W[^]{0,80}?(?<![\w+/])([A-Za-z\d+/]{40})(?![\w+/=])/y

/** The console's CSV file and many a constructor call put the secret, unnamed, right after its key ID. */
export const awsKeyPair: Detector = {
  keywords: ['AKIA', 'ASIA'],
  detect(text, at) {
    const [pair, secret = ''] = matchAt(PAIR, text, at) ?? []
    if (pair === undefined || !/[G-Z]/.test(secret) || !looksRandom(secret)) return undefined
    return {rule: AWS_SECRET_KEY, start: at + pair.length - secret.length, end: at + pair.length}
  },
}
