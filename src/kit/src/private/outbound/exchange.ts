import {type Redaction, reportOf, type RunContext, type ServiceRequest} from '@terminal221b/contracts'
import {mapKeysAndStrings} from '../storage/json-file.ts'
import type {Redactor} from './redactor.ts'

function redacted<Payload>(
  payload: Payload,
  source: string,
  redactor: Redactor,
): {payload: Payload; redactions: Redaction[]} {
  const redactions: Redaction[] = []
  const clean = (text: string): string => {
    const result = redactor.redact(text, source)
    redactions.push(...result.redactions)
    return result.text
  }
  // Read as a whole first, since a password is known only by the name of its field.
  redactor.redact(JSON.stringify(payload, undefined, 1), source)
  return {payload: mapKeysAndStrings(payload, clean), redactions}
}

export async function exchange<Payload extends Record<string, unknown>, Reply>(
  {service, endpoint, callId, payload: original}: ServiceRequest<Payload>,
  deliver: (payload: Payload) => Promise<Reply>,
  redactor: Redactor,
  {journal, outbound}: RunContext,
): Promise<Reply> {
  await outbound.learnSecrets({about: JSON.stringify(original)})
  const {payload, redactions} = redacted(original, `(${service})`, redactor)
  journal.append({kind: 'service.requested', service, endpoint, callId, payload, redactions})
  const reply = await deliver(payload).catch((error: unknown) => {
    journal.append({kind: 'service.finished', callId, error: reportOf(error)})
    throw error
  })
  journal.append({kind: 'service.finished', callId})
  return reply
}
