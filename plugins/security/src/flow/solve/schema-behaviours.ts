// What a schema shows of the data that it accepts. Models give schemas the types `schema.{Text,Plain,Record,Custom}`.
import type {SchemaBehaviour} from '../models/behaviour.ts'
import {BITS, INJECTIONS} from '../weaknesses.ts'
import {NONE, type Origin, type Value} from './domain.ts'
import {factsAbout} from './facts.ts'
import {memberOf} from './members.ts'
import type {Behaviours, Operands} from './run.ts'
import {cleaned, taintWith} from './taint.ts'
import {fieldOf, HARMLESS, mapTaints, withFields} from './value.ts'

const isSchema = ({names}: Value): boolean => names.some((name) => name.startsWith('schema.'))

const VETTED: Origin = {
  strength: 'local',
  description: "a request, after a schema's own checks",
  frame: undefined,
  index: 0,
}

/** What the program's own checks let through is not known, so it is neither harmless nor plainly hostile. */
const vetted = (data: Value): Value =>
  mapTaints(data, (taint) => (taint.origin.strength === 'remote' ? taintWith(taint, {origin: VETTED}) : taint))

const isCustom = ({names, fields}: Value): boolean =>
  names.includes('schema.Custom') || [...(fields?.values() ?? NONE)].some(isCustom)

/** What a helper of the project gives for a request and a schema. */
export function afterSchema(result: Value, args: readonly Value[]): Value {
  const hasRequest = args.some(({names}) => names.includes('web.Request') || names.includes('http.Request'))
  return hasRequest && args.some(isCustom) ? vetted(result) : result
}

function accepted(schema: Value, data: Value): Value {
  if (schema.names.includes('schema.Custom') && !schema.fields) return vetted(data)
  if (schema.names.includes('schema.Plain')) return HARMLESS
  const fields = [...(schema.fields ?? NONE)].map(([name, its]) => [name, accepted(its, fieldOf(data, name))] as const)
  const typed = isSchema(schema) ? mapTaints(data, (taint) => cleaned(taint, BITS.nosql)) : data
  return fields.length > 0 ? withFields(typed, fields) : typed
}

function parsed({target, others: [data]}: Operands): Value | undefined {
  return data && isSchema(target) ? accepted(target, data) : undefined
}

const CHAIN = /\b(body|param|query|check)\(\s*['"](\w+)['"][^()]*\)((?:\s*\.\w+\([^()]*\))+)/g
const PLAIN = /\.(is(Int|Float|Numeric|Boolean|UUID|MongoId|Alpha|Alphanumeric|In|IP|FQDN|Slug)|to(Int|Float))\(/
const PLACES: Readonly<Record<string, readonly string[]>> = {param: ['params'], check: ['body', 'params', 'query']}

export const SCHEMA_BEHAVIOURS = {
  /** A schema gives back the data, or throws. */
  accept: parsed,
  /** It gives a record, with the data under `data` or `value`. */
  tryAccept(operands) {
    const data = parsed(operands)
    return data && withFields(HARMLESS, Object.entries({data, value: data}))
  },
  /** Asks how the request fared with the chains of checks, such as `body('age').isInt()`, that this file has. */
  checked({run, target, call}) {
    for (const [, place = '', name = '', chain = ''] of run.module.text.matchAll(CHAIN)) {
      const mask = PLAIN.test(chain) ? INJECTIONS : /\.is(String|Email)\(/.test(chain) ? BITS.nosql : 0
      for (const part of PLACES[place] ?? [place]) {
        const field = fieldOf(memberOf(run, target, part, call.at), name)
        run.state.assume(factsAbout(field.taints, mask | (chain.includes('.escape(') ? BITS.xss : 0)))
      }
    }
    return HARMLESS
  },
} satisfies Behaviours<SchemaBehaviour>
