import {isDeepStrictEqual} from 'node:util'
import type {RecordDifference} from '@terminal221b/contracts/commands/case-store-diff'
import type {CaseBundle} from '@terminal221b/contracts/records/case-bundle'
import {groupBy} from '@terminal221b/kit/findings'
import {RECORD_ARRAYS, RECORD_KINDS} from './records.ts'

function changedFields(older: object = {}, newer: object = {}): RecordDifference['fields'] {
  return [...new Set([...Object.keys(older), ...Object.keys(newer)])]
    .map((field) => ({field, before: Reflect.get(older, field), after: Reflect.get(newer, field)}))
    .filter(({before, after}) => !isDeepStrictEqual(before, after))
}

/** Records are paired by id, and scope manifests by program. Those that share one are paired in order. */
export function differences(older: CaseBundle, newer: CaseBundle): RecordDifference[] {
  return (['scope', ...RECORD_ARRAYS] as const).flatMap((array) => {
    const idField = array === 'scope' ? 'program' : RECORD_KINDS[array].idField
    const byId = (bundle: CaseBundle): Map<string, object[]> =>
      groupBy<object, string>(bundle[array], (record) => Reflect.get(record, idField))
    const olds = byId(older)
    const news = byId(newer)
    return [...new Set([...olds.keys(), ...news.keys()])].flatMap((id) => {
      const befores = olds.get(id) ?? []
      const afters = news.get(id) ?? []
      return Array.from({length: Math.max(befores.length, afters.length)}, (_, index): RecordDifference => {
        const before = befores[index]
        const after = afters[index]
        return {
          change: !before ? 'added' : after ? 'changed' : 'removed',
          array,
          id,
          fields: changedFields(before, after),
        }
      }).filter(({fields}) => fields.length > 0)
    })
  })
}
