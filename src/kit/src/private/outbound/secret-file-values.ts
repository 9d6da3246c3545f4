import {looksRandom} from '../secrets/plausibility.ts'
import {isSecretFile} from '../workspace/secret-files.ts'
import type {Span} from './known/known-values.ts'

/** A line that is one value and nothing else, or a variable's value. */
const VALUE = /^(?:((?:export )?\w{1,96}=["']?)|(?!\w{1,96}=\w))([\w+/=.-]{20,4096})["']?\r?$/gm

/** In an env or key file, a random value needs no telling name. */
export function valuesOfSecretFile(text: string, path: string): Span[] {
  if (!isSecretFile(path)) return []
  // Its other lines may be a certificate's.
  const isArmoured = text.includes('-----BEGIN ')
  return [...text.matchAll(VALUE)].flatMap(({index, 1: name = '', 2: value = ''}) => {
    const isKey =
      (name || !isArmoured) && /\d/.test(value) && !/^\.?\/[a-z]|\.[a-z]{2,4}$/.test(value) && looksRandom(value)
    return isKey ? {rule: 'secret-file', start: index + name.length, end: index + name.length + value.length} : []
  })
}
