// What the solver knows of a program. A value may be a function, whose frames have summaries made of values, so these
// types refer to each other and are declared together. taint.ts, value.ts and facts.ts hold what is done with them.
import type {Match} from '../../code/rule.ts'
import type {Call, ClassDefinition, Constant, FunctionDefinition} from '../ir.ts'
import type {SourceModule} from '../link/source-module.ts'
import type {Unit} from '../link/units.ts'
import type {Entry, Sink} from '../models/model.ts'
import type {Strength} from '../weaknesses.ts'
import {SparseMap} from './sparse-map.ts'
import {type Facts, NO_FACTS, Subject} from './subject.ts'
import type {Trace} from './trace.ts'

export interface Origin {
  readonly strength: Strength
  /** In words, for a source. */
  readonly description: string
  /** For a parameter: whose it is. The data stands for whatever a caller passes. */
  readonly frame?: Frame
  /** 0 is the receiver. */
  readonly index: number
}

/** Data in a value that the program does not choose. */
export interface Taint {
  readonly origin: Origin
  /** The fields that lead to it from the origin, each after a dot. */
  readonly path: string
  /** The value is that very thing, and not text or anything else made from it. */
  readonly isExact: boolean
  /** The weaknesses for which it is harmless. */
  readonly cleaned: number
  /** Those for which an earlier cleaning no longer counts, as after decoding. */
  readonly undone: number
  /** The text ahead of it in the value, shortened, with `HOLE` for what is not constant. */
  readonly before: string
  readonly subject: Subject
  readonly trace: Trace | undefined
}

export interface Test {
  readonly whenTrue: Facts
  readonly whenFalse: Facts
  /** The value is a position, for which true means found. This is what position 0 shows. */
  readonly atStart?: Facts
  /** The value is the name of this one's type. */
  readonly typeOf?: Value
}

/** Something of the project's own that a value may be. */
export type Reference =
  | Closure
  | ProjectClass
  /** Unless it `isExact`, it may be of a subclass. */
  | {readonly kind: 'instance'; readonly of: ProjectClass; readonly isExact: boolean}
  | {readonly kind: 'module'; readonly module: SourceModule}
  /** A Python or Go package, by its folder. */
  | {readonly kind: 'package'; readonly folder: string}
  | {readonly kind: 'pattern'; readonly source: string; readonly flags: string}
  /** The `resolve` of a promise. */
  | {readonly kind: 'resolver'; value: Value}

/** All that an expression may come to. Values never change: a changed object is a new value in the old one's place. */
export interface Value {
  readonly constants: readonly Constant[]
  /** It may be something other than those constants. */
  readonly isOpen: boolean
  /** What it reads as, if it is partly constant. */
  readonly text: string
  readonly taints: readonly Taint[]
  /** What libraries call it, such as `fs.readFile` or `requests.Session()`. */
  readonly names: readonly string[]
  readonly references: readonly Reference[]
  readonly fields: ReadonlyMap<string, Value> | undefined
  /** The elements of a list whose order is known. */
  readonly items: readonly Value[] | undefined
  /** What it holds under other keys and places. */
  readonly rest: Value | undefined
  /** The keys by which it was looked up, where one may have been `__proto__`. */
  readonly chosenBy: readonly Taint[]
  /** What its being true or false shows. */
  readonly test: Test | undefined
  /** How deep its fields nest. */
  readonly depth: number
  /** Kept by `taintsIn`. */
  flattened: readonly Taint[] | undefined
}

export const NONE: readonly never[] = []

/** No value: that of code which does not return, or has not been followed yet. */
export const NEVER: Value = {
  constants: NONE,
  isOpen: false,
  text: '',
  taints: NONE,
  names: NONE,
  references: NONE,
  fields: undefined,
  items: undefined,
  rest: undefined,
  chosenBy: NONE,
  test: undefined,
  depth: 0,
  flattened: undefined,
}

export interface FieldValue {
  readonly value: Value
  readonly isNumber: boolean
  readonly isText?: boolean
}

/** A class of the project, with what it inherits and what derives from it. */
export interface ProjectClass {
  readonly kind: 'class'
  readonly definition: ClassDefinition
  readonly scope: Frame
  readonly instance: Reference
  readonly exactInstance: Reference
  /** Itself, then what it inherits from. */
  readonly lineage: readonly ProjectClass[]
  /** What its bases are imported as. */
  readonly libraryBases: readonly string[]
  readonly descendants: readonly ProjectClass[]
  ownMethods(name: string): readonly Closure[]
  /** The nearest methods of this name, or in Java those of the whole lineage, since they may be overloads. */
  methods(name: string, isInheritedOnly?: boolean): readonly Closure[]
  /** The methods that a call may reach, on an instance that may be of a subclass. */
  dispatch(name: string): readonly Closure[]
  declares(name: string): boolean
  /** All that the class's own code puts in a field. Undefined if it has no such field. */
  field(name: string): FieldValue | undefined
}

export type ClassResolver = (definition: ClassDefinition, scope: Frame) => ProjectClass

/** A function, with the run of the code around it in which its outer variables live. */
export class Closure {
  readonly kind = 'closure'
  readonly definition: FunctionDefinition
  readonly index: number
  readonly scope: Frame
  general: Frame | undefined
  /** Its other frames, by what is special about their arguments. */
  readonly frames = new SparseMap<string, Frame>()
  /** It is written as the argument of a call, so nothing else can call it. */
  isArgument = false
  /** It has been run in place, or handed to a framework. */
  isFollowed = false
  /** Its own file calls it. */
  isCalled = false
  /** It is put in a field, through which anyone may call it. */
  isStored = false

  constructor(definition: FunctionDefinition, index: number, scope: Frame) {
    this.definition = definition
    this.index = index
    this.scope = scope
  }

  /** The class of which it is a method. */
  get owner(): ProjectClass | undefined {
    return this.definition.owner === undefined ? undefined : this.scope.classOf(this.definition.owner)
  }
}

export interface SinkLocation {
  readonly module: SourceModule
  readonly at: number
  readonly end: number
  readonly sink: Sink
  /** What is known of the call's receiver, by name. */
  readonly receiver?: readonly string[]
}

/** Data reaches a sink. If it is a parameter's, each caller finds out whose it really is. */
export interface Hit {
  readonly location: SinkLocation
  readonly taint: Taint
  /** It counts only if the argument was looked up by a key, and the key is then the data. */
  readonly wantsKey: boolean
  /** Where the call is through which it came to this function, so that two callers are two ways. */
  readonly via: number
}

/** A call of a parameter, to be made by the caller who knows what that is. */
export interface Callback {
  readonly callee: Taint
  readonly args: readonly Value[]
  readonly node: Call
}

/** What a function does, in terms of its parameters. Parameter 0 is the receiver. */
export class Summary {
  result: Value = NEVER
  readonly hits: Hit[] = []
  /** What pattern rules found in it. */
  readonly matches: Match[] = []
  readonly callbacks: Callback[] = []
  /** The arguments whose contents it changes. */
  readonly changes = new SparseMap<number, Value>()
  /** What it leaves in its receiver's fields, for the class's other methods. */
  readonly stored = new SparseMap<string, Value>()
  /** What it gives to the variables of the code around it. */
  readonly writes = new SparseMap<number, Value>()
  /** What holds of its arguments once it has returned. */
  facts: Facts = NO_FACTS
  /** The arguments behind the subjects of those facts, and of its result's test. */
  readonly arguments = new SparseMap<Taint['subject'], Taint>()
  /** As bits: the parameters whose methods it calls, and those on whose constants it branches. */
  asksClass = 0
  asksConstant = 0
}

const NOTHING_YET = new Summary()

/** One analysis of a function, or of a file's top level. */
export class Frame {
  readonly module: SourceModule
  readonly closure: Closure | undefined
  /** What is known of the arguments here, beyond their being parameters. */
  readonly shapes: readonly (Value | undefined)[]
  /** How a framework calls it, if it was handed to one. */
  readonly entry: Entry | undefined
  readonly unit: Unit
  summary = NOTHING_YET
  status: 'new' | 'running' | 'done' = 'new'
  runs = 0
  /** It used a summary that was not finished, so its own may yet change. */
  isTentative = false
  /** The frames that have used its summary, and must run again if that changes. */
  readonly dependents = new SparseMap<Frame, true>()
  /** The values of its variables, as inner functions and other files see them. */
  readonly cells = new SparseMap<number, Value>()
  /** Those of its parameters, which stay the same when it is run again. */
  readonly origins: Origin[] = []
  readonly closures = new SparseMap<number, Closure>()
  readonly classes = new SparseMap<number, ProjectClass>()
  /** The functions that it hands to a framework. */
  readonly handlers: [Closure, Entry][] = []
  readonly #resolveClass: ClassResolver

  constructor(
    resolveClass: ClassResolver,
    module: SourceModule,
    closure?: Closure,
    shapes: Frame['shapes'] = [],
    entry?: Entry,
  ) {
    this.#resolveClass = resolveClass
    this.module = module
    this.closure = closure
    this.shapes = shapes
    this.entry = entry
    this.unit = closure?.scope.closure ? closure.scope.unit : module.unitOf(closure?.definition)
  }

  closureOf(index: number): Closure {
    let closure = this.closures.get(index)
    if (!closure) {
      closure = new Closure(this.module.ir.functions[index] as FunctionDefinition, index, this)
      this.closures.set(index, closure)
    }
    return closure
  }

  classOf(index: number): ProjectClass {
    let known = this.classes.get(index)
    if (!known)
      this.classes.set(index, (known = this.#resolveClass(this.module.ir.classes[index] as ClassDefinition, this)))
    return known
  }

  /** Whether this is that frame, or of a function written inside it. */
  isWithin(frame: Frame): boolean {
    return this === frame || (this.closure?.scope.isWithin(frame) ?? false)
  }
}
