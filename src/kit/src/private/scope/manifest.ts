import {CliError, validated} from '@terminal221b/contracts'
import type {ScopeManifest} from '@terminal221b/contracts/records/scope'
import validateScope from '@terminal221b/contracts/validators/scope'
import {readJsonFile} from '../storage/json-file.ts'
import {urlFlaw} from './asset.ts'

const SHAPE =
  'A scope manifest is {"version": 1, "program": NAME, "policyUrl": URL, "inScope": [URL, …], "outOfScope": [URL, …]}.'
const URL_RULE =
  'Write each URL like https://shop.example.com/cart. An entry covers the paths below it; list each subdomain by itself.'

/** Checks a manifest and returns it in the form it is written back in. `name` says where it came from, for errors. */
export function parseScope(value: unknown, name: string): ScopeManifest {
  const manifest = validated(validateScope, value, {name, code: 'invalid_input', suggestions: [SHAPE]})
  const program = manifest.program.trim()
  if (program === '') throw new CliError('invalid_input', `${name}: program must not be blank.`, [SHAPE])

  // The error names the field and not its text, which may hold a password.
  const scopeUrl = (text: string, field: string): URL => {
    const flaw = text.includes('*') ? 'has a wildcard' : urlFlaw(text)
    if (flaw) throw new CliError('invalid_input', `${name}: ${field} ${flaw}.`, [URL_RULE])
    return new URL(text)
  }
  const policyUrl = scopeUrl(manifest.policyUrl, 'policyUrl').href
  const inScope = manifest.inScope.map((text, index) => {
    const url = scopeUrl(text, `inScope[${index}]`)
    return url.pathname === '/' ? url.origin : url.href
  })
  const outOfScope = manifest.outOfScope?.map((text, index) => scopeUrl(text, `outOfScope[${index}]`).href)
  return {version: 1, program, policyUrl, inScope, ...(outOfScope && {outOfScope})}
}

export function readScope(path: string): ScopeManifest {
  return parseScope(readJsonFile(path), path)
}
