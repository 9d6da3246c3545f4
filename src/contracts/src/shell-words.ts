import {CliError} from './errors.ts'

/** zsh expands a word that starts with `=`. */
const PLAIN = /^(?!=)[\w./:=@+-]+$/

const inQuotes = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`

/** One word for a POSIX shell that we start. A NUL would cut the command short, so it is refused. */
export function shellQuoted(text: string): string {
  if (text.includes('\0')) throw new CliError('invalid_input', 'A name with a NUL character cannot be used.')
  // A lone surrogate stands for a byte that is not UTF-8, which only the shell itself can put in a word.
  const octal = (byte: string): string => (byte.charCodeAt(0) & 0xff).toString(8)
  return inQuotes(text).replace(/[\udc80-\udcff]/gu, (byte) => `'"$(printf '\\${octal(byte)}')"'`)
}

/** One argument of a POSIX command that a person will read or copy, quoted only if it must be. */
export function shellWord(text: string): string {
  return PLAIN.test(text) ? text : inQuotes(text)
}
