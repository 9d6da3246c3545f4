import {NORMALISED, PREFIXED} from '../weaknesses.ts'

/** What a guard is a guard of. Copies of a value share theirs, and a part of it has its own. */
export class Subject {
  readonly parent: Subject | undefined
  /** What a test of this one shows about its parent too, as a URL's host does about the URL. */
  readonly reach: number
  /** What a test of the parent shows about this one. Decoding undoes a test. */
  readonly inherits: number
  /** If it is a field, an element or a key. */
  readonly name: string | undefined
  /** If it is a piece of its parent's text, or one element picked by its place. */
  piece: 'first' | 'other' | undefined = undefined
  #parts?: Map<string, Subject>

  constructor(parent?: Subject, reach = 0, inherits = -1, name?: string) {
    this.name = name
    this.parent = parent
    this.reach = reach
    this.inherits = inherits
  }

  /** What a call such as `split('.')` makes of it, which is the same each time too. */
  made(call: string, isFirst = false, name?: string): Subject {
    let made = (this.#parts ??= new Map()).get(call)
    if (!made) this.#parts.set(call, (made = new Subject(this, 0, -1, name)))
    made.piece = isFirst ? 'first' : 'other'
    return made
  }

  /** The same one each time, so that a test of `a.b` holds for the next `a.b`. */
  part(name: string, reach = 0): Subject {
    let part = (this.#parts ??= new Map()).get(name)
    if (!part) this.#parts.set(name, (part = new Subject(this, reach, ~(PREFIXED | NORMALISED), name)))
    return part
  }
}

/** What guards have shown: the weaknesses for which each subject is harmless. */
export type Facts = ReadonlyMap<Subject, number>

export const NO_FACTS: Facts = new Map()
