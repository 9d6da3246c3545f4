import {existsSync, readFileSync} from 'node:fs'
import isEvent from '@terminal221b/contracts/validators/event'
import {Ajv2020} from 'ajv/dist/2020.js'
import {filesUnder} from '../../scripts/packages.ts'
import {SCHEMAS} from '../../scripts/schemas.ts'

// The build checks the schemas themselves, and a validator here runs too few times to repay optimising it.
const ajv = new Ajv2020({strict: false, validateSchema: false, inlineRefs: false, code: {optimize: false}})
for (const file of filesUnder(SCHEMAS, '.json')) {
  ajv.addSchema(JSON.parse(readFileSync(`${SCHEMAS}/${file}`, 'utf8')), `file:///${file}`)
}

/** `reference` is a path under schemas/, with a fragment if need be. */
export const validatorOf = (reference: string) => ajv.getSchema(`file:///${reference}`)!

export function checkAgainst<T>(reference: string, value: T) {
  const validate = validatorOf(reference)
  if (!validate(value)) throw new Error(`${reference}: ${ajv.errorsText(validate.errors)}\n${JSON.stringify(value)}`)
  return value
}

/** The product's validator goes straight to the event's kind, where Ajv would try each. Ajv says what is wrong. */
export const checkEvent = <T>(event: T) => (isEvent(event) ? event : checkAgainst('records/event.json', event))

export function checkResult(args: string[], document: {error?: unknown}) {
  if (Object.keys(document).join() === 'error') return checkAgainst('records/error.json', document.error)
  const names = args.map((_, index) => `commands/${args.slice(0, index + 1).join('-')}.json`)
  const schema = names.findLast((name) => existsSync(`${SCHEMAS}/${name}`))
  // A third party's command has no schema here; the host checks its result.
  return schema && checkAgainst(`${schema}#/properties/result`, document)
}
