import {literal, type Word} from './words.ts'

/**
 * The flags that a program is known to take, separated by spaces.
 *
 * | Form | Means |
 * |---|---|
 * | `-abc`, `--all` | Take no value |
 * | `-n=`, `--lines=` | Takes a value |
 * | `-f<`, `--file<` | Takes the name of a file that it reads |
 * | `-U?`, `--color?` | May have a value attached |
 * | `-#` | A number, as in `head -5` |
 */
export type FlagTable = string

export interface Options {
  readonly flags: {readonly name: string; readonly value?: Word}[]
  readonly files: Word[]
  readonly operands: Word[]
  /** The first flag that is not in the table. */
  readonly unknown?: string
}

function flagKinds(table: FlagTable): Map<string, string> {
  return new Map(
    (table.match(/\S+/g) ?? []).flatMap((entry): [string, string][] => {
      const [, name = '', kind = ''] = /^(.*?)([=<?]?)$/.exec(entry) ?? []
      return name.startsWith('--') ? [[name, kind]] : [...name.slice(1)].map((letter) => [`-${letter}`, kind])
    }),
  )
}

/** Reads arguments as getopt does. A wrapper's own flags end at its first operand: `stopAtOperand`. */
export function readOptions(args: readonly Word[], table: FlagTable, stopAtOperand = false): Options {
  const kinds = flagKinds(table)
  const options: Options = {flags: [], files: [], operands: []}
  let index = 0
  const take = (name: string, attached: string | undefined): void => {
    const kind = kinds.get(name)
    const value =
      attached === undefined ? (kind === '=' || kind === '<' ? args[index++] : undefined) : literal(attached)
    options.flags.push({name, value})
    if (kind === '<' && value) options.files.push(value)
  }
  for (let word = args[index++]; word; word = args[index++]) {
    const {value} = word
    const isFlag = word.kind === 'literal' && /^-./.test(value)
    if (isFlag ? value === '--' : stopAtOperand) {
      return {...options, operands: [...options.operands, ...args.slice(isFlag ? index : index - 1)]}
    }
    if (!isFlag) options.operands.push(word)
    else if (value.startsWith('--')) {
      const [, name = '', attached] = /^([^=]*)(?:=(.*))?$/s.exec(value) ?? []
      if (!kinds.has(name)) return {...options, unknown: name, operands: args.slice(index)}
      take(name, attached)
    } else if (!(kinds.has('-#') && /^-\d+$/.test(value))) {
      for (let at = 1; at < value.length; at++) {
        const name = `-${value[at]}`
        const kind = kinds.get(name)
        if (kind === undefined) return {...options, unknown: name, operands: args.slice(index)}
        take(name, (kind && value.slice(at + 1)) || undefined)
        if (kind) break
      }
    }
  }
  return options
}
