import {Ajv2020} from 'ajv/dist/2020.js'
import {AJV_OPTIONS, type Validator} from '../../src/contracts/src/validation.ts'
import {readJson} from '../packages.ts'

/** What the build precompiles for the command at this path, whose schema is beside it. */
export function inputValidator(module: string): Validator<unknown> {
  const {properties} = readJson(module.replace(/js$/, 'json'))
  return new Ajv2020({...AJV_OPTIONS, useDefaults: true}).compile(properties.input)
}
