import type {Readers} from '../draft.ts'
import {block, code} from '../markdown.ts'

const SERVER_STATES = {starting: 'is starting', ready: 'is ready', failed: 'failed'}

export const SERVICE_READERS: Readers = {
  'service.requested'({service, endpoint, callId, payload, redactions}, {summary, serviceRequests}, line) {
    const request = {line, payload, redactions}
    const known = summary.services.find((other) => other.service === service && other.endpoint === endpoint)
    if (known) known.requests.push(request)
    else summary.services.push({service, endpoint, requests: [request]})
    serviceRequests.set(callId, request)
    return [`Request of ${code(service)} to ${code(endpoint)}`, block(JSON.stringify(payload, undefined, 2), 'json')]
  },
  'service.finished'({callId, error}, {serviceRequests}) {
    const request = serviceRequests.get(callId)
    if (request) request.outcome = error ? 'failed' : 'answered'
    return error ? ['The request failed', block(error.message)] : ['The service answered']
  },
  'mcp.changed'({server, transport, endpoint, state, problem}, draft, line) {
    if (state === 'starting' && transport === 'stdio')
      draft.caveat('An MCP server ran outside the sandbox. What it read, changed or sent is not recorded', line)
    return [`The MCP server ${code(server)} ${SERVER_STATES[state]}`, code(endpoint), block(problem ?? '')]
  },
}
