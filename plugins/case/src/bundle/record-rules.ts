import {normaliseAsset} from '@terminal221b/kit/scope'
import {pathFlaw} from './names.ts'
import type {RecordArray, RecordOf} from './records.ts'
import {withoutFraction} from './time.ts'

type Rule<Name extends RecordArray> = (record: RecordOf<Name>, refuse: (problem: string) => void) => RecordOf<Name>

/** What a schema cannot say. Each rule returns the record as it is signed and written. */
const RULES: {readonly [Name in RecordArray]?: Rule<Name>} = {
  cases({asset, ...record}, refuse) {
    if (asset) {
      const derived = Object.entries(normaliseAsset(record.assetOriginal))
      const agrees = derived.every(([key, value]) =>
        key === 'reason' ? key in asset : Reflect.get(asset, key) === value,
      )
      if (!agrees || Object.keys(asset).length !== derived.length) {
        refuse('asset is not the identity of assetOriginal (leave asset out, and it is derived)')
      }
    }
    return record
  },
  evidence(record, refuse) {
    if (record.claimType === 'fact' && record.verification === 'unverified') {
      refuse('a fact cannot be unverified; verification must be one of: deterministic, operator_confirmed')
    }
    return record
  },
  tasks(record, refuse) {
    const {writablePaths = [], capability} = record
    if (writablePaths.length > 0 && capability !== 'modify' && capability !== 'submit_publish') {
      refuse('with writablePaths, capability must be one of: modify, submit_publish')
    }
    writablePaths.forEach((path, index) => {
      const flaw = pathFlaw(path)
      if (flaw) refuse(`writablePaths[${index}] ${flaw}`)
    })
    return {...record, writablePaths}
  },
  confirmations(record, refuse) {
    const identity = normaliseAsset(record.asset)
    if (identity.status === 'exact') return {...record, asset: identity.canonical}
    refuse(`asset must be one exact URL, but ${identity.status === 'wildcard' ? 'it has a wildcard' : identity.reason}`)
    return record
  },
  outcomes(record, refuse) {
    if (record.disposition === 'paid' && record.receiptReference === undefined) {
      refuse('a paid outcome needs receiptReference')
    }
    return record
  },
}

/** Takes a record that satisfies its schema. */
export function applyRules<Name extends RecordArray>(
  array: Name,
  record: RecordOf<Name>,
  refuse: (problem: string) => void,
): RecordOf<Name> {
  const attestation = 'attestation' in record ? record.attestation : undefined
  for (const [field, value] of [...Object.entries(record), ['attestation.signedAt', attestation?.signedAt] as const]) {
    const isTime = field.endsWith('At') || field === 'deadline'
    if (isTime && value !== undefined && Number.isNaN(Date.parse(value))) refuse(`${field} is not a real date and time`)
  }
  const parsed = RULES[array]?.(record, refuse) ?? record
  return attestation
    ? {...parsed, attestation: {...attestation, signedAt: withoutFraction(attestation.signedAt)}}
    : parsed
}
