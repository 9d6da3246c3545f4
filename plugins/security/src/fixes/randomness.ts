// A token's random draws come from the operating system, in the range and type that they had.
import type {Language} from '../code/languages.ts'
import {type Call, callAt, callOf} from './calls.ts'
import {decline, type Fixer} from './fixer.ts'
import {GO} from './languages/go.ts'
import {JAVA} from './languages/java.ts'
import {isTyped, JAVASCRIPT} from './languages/javascript.ts'
import {PYTHON} from './languages/python.ts'
import type {Edit, SourceFile} from './source-file.ts'
import {valueOf, variableOf} from './variables.ts'

type CallFixer = (file: SourceFile, call: Call) => readonly Edit[]

const SEEDED = 'The generator is given a seed, so the program may rely on getting the same values again.'
const unknownDraw = (): never => decline('This generator has no secure counterpart that gives the same kind of value.')
const calleeOf = ({node, list}: Call): {start: number; end: number} => ({start: node.start, end: list.start})
const isClock = (seed: string): boolean => /time|now|nano|date/i.test(seed)

function hasFixedSeed(file: SourceFile): boolean {
  return ['seed', 'Seed', 'setSeed', 'seedrandom', 'NewSource', 'NewPCG'].some((word) =>
    file.named(word).some((name) => {
      const call = callAt(file, name)
      return (
        call?.name === name && call.args.length > 0 && !isClock(call.args.map((arg) => valueOf(file, arg).text).join())
      )
    }),
  )
}

const runsOnNode = ({text}: SourceFile): boolean =>
  /\brequire\(|\bmodule\.exports\b|\bprocess\.|from ['"](node:|fs|path|http|crypto|express)/.test(text) &&
  !/\b(window|document)\.|from ['"](react|vue|@angular)/.test(text)

const javascript: CallFixer = (file, call) => {
  if (call.name.text === 'pseudoRandomBytes') return [file.replace(call.name, 'randomBytes')]
  if (call.receiver?.text !== 'Math') unknownDraw()
  const source = file.once(runsOnNode) ? JAVASCRIPT.imported(file, 'crypto', 'randomFillSync') : undefined
  const helper = JAVASCRIPT.helper(
    file,
    'secureRandom',
    (name) => `/** Like Math.random, but not to be guessed. */
function ${name}()${isTyped(file) ? ': number' : ''} {
  const bits = new DataView(${source?.name ?? 'globalThis.crypto.getRandomValues'}(new Uint8Array(8)).buffer);
  return (bits.getUint32(0) * 0x200000 + (bits.getUint32(4) >>> 11)) / 0x20000000000000;
}`,
  )
  return [...(source?.edits ?? []), ...helper.edits, file.replace(calleeOf(call), helper.name)]
}

const python: CallFixer = (file, call) => {
  const bindings = PYTHON.bindings(file).filter(({module}) => module === 'random')
  const {receiver} = call
  const made = receiver && callOf(valueOf(file, receiver))
  if (made?.args.length) decline(SEEDED)
  const draw = receiver ? call.name.text : bindings.find(({name}) => name === call.name.text)?.member
  const isModule = !receiver || bindings.some(({name, member}) => !member && name === receiver.text)
  if (!draw || !(isModule || made?.name.text === 'Random')) return unknownDraw()
  const {name, edits} = PYTHON.imported(file, 'secrets')
  if (made) return [...edits, file.replace(calleeOf(made), `${name}.SystemRandom`)]
  return [
    ...edits,
    file.replace(calleeOf(call), draw === 'choice' ? `${name}.choice` : `${name}.SystemRandom().${draw}`),
  ]
}

const java: CallFixer = (file, call) => {
  const {name, edits} = JAVA.imported(file, 'java.security.SecureRandom')
  const owner = call.receiver ?? unknownDraw()
  if (/\b(Strict)?Math$/.test(owner.text)) return [...edits, file.replace(call.node, `new ${name}().nextDouble()`)]
  const made = callOf(valueOf(file, owner.field('object')?.kind === 'this' ? (owner.field('field') ?? owner) : owner))
  if (made?.args.some(({text}) => !isClock(text))) decline(SEEDED)
  // Before Java 17 only ThreadLocalRandom took an origin, and a variable of its type can hold no other.
  const isLocalDraw = made?.node === owner && made.name.text === 'current' && call.args.length < 2
  if (!made || !(isLocalDraw || /^(java\.util\.)?Random$/.test(made.node.field('type')?.text ?? '')))
    return unknownDraw()
  return [...edits, file.replace(made.node, `new ${name}()`)]
}

const GO_BOUNDED: Readonly<Record<string, string>> = {
  Intn: 'int',
  IntN: 'int',
  Int31n: 'int32',
  Int32N: 'int32',
  Int63n: 'int64',
  Int64N: 'int64',
}
const GO_WHOLE: Readonly<Record<string, string>> = {
  Int: 'int',
  Int31: 'int32',
  Int32: 'int32',
  Int63: 'int64',
  Int64: 'int64',
  Uint32: 'uint32',
}

const go: CallFixer = (file, call) => {
  const {receiver = unknownDraw(), name: method} = call
  const isPackage = GO.bindings(file).some(({name}) => name === receiver.text)
  const [made] = isPackage ? [] : variableOf(file, receiver).assignments
  // Go refuses a local variable that is no longer read.
  if (!isPackage && (!made || file.closest(made.node, ({kind}) => kind === 'block')))
    decline('The generator is a local value. Read from crypto/rand in its place.')
  const crypto = GO.imported(file, 'crypto/rand')
  if (method.text === 'Read') return [...crypto.edits, file.replace(receiver, crypto.name)]

  const type = GO_BOUNDED[method.text] ?? GO_WHOLE[method.text] ?? unknownDraw()
  const big = GO.imported(file, 'math/big')
  const isBounded = Object.hasOwn(GO_BOUNDED, method.text)
  const bound = isBounded
    ? 'int64(n)'
    : ({int64: '1<<63 - 1', int32: '1 << 31', uint32: '1 << 32'}[type] ?? 'int64(^uint(0) >> 1)')
  const helper = GO.helper(
    file,
    `secure${method.text}`,
    (name) => `// ${name} is rand.${method.text}, but not to be guessed.
func ${name}(${isBounded ? `n ${type}` : ''}) ${type} {
  limit := ${big.name}.NewInt(${bound})
  value, err := ${crypto.name}.Int(${crypto.name}.Reader, limit)
  if err != nil {
    panic(err)
  }
  return ${type}(value.Int64())
}`,
  )
  return [...crypto.edits, ...big.edits, ...helper.edits, file.replace(calleeOf(call), helper.name)]
}

const DRAWS: Partial<Record<Language, CallFixer>> = {javascript, python, java, go}

export const fixRandomness: Fixer = ({file, span}) => {
  const call = callAt(file, span) ?? unknownDraw()
  if (file.once(hasFixedSeed)) decline(SEEDED)
  const edits = DRAWS[file.language]?.(file, call)
  return edits && {summary: 'Draw tokens from a secure generator', edits}
}
