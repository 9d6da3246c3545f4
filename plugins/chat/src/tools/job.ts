import type {Tool} from '@terminal221b/contracts'
import {jobState} from '../text/display.ts'
import {MAX_TIMEOUT_SECONDS, withRemarks} from './shell.ts'

const job: Tool<{id: number; wait?: number; stop?: boolean}> = {
  description: "Read a background job's new output, or stop it.",
  input: {
    type: 'object',
    required: ['id'],
    properties: {
      id: {type: 'integer'},
      wait: {type: 'integer', minimum: 0, maximum: MAX_TIMEOUT_SECONDS, description: 'Seconds to wait for its end'},
      stop: {type: 'boolean'},
    },
  },
  access: 'command',
  label: ({id, stop}) => `${id}${stop ? ' stop' : ''}`,
  async run({id, wait = 0, stop}, {context: {commands, outbound, terminal, signal}}) {
    if (stop) await commands.jobs.stop(id)
    const found = await commands.jobs.read(id, {waitMs: wait * 1000, signal})
    const {output, warnings, status} = found
    if (status === undefined) for (const warning of warnings) terminal.warn(outbound.redact(warning).text)
    const summary = stop ? 'stopped' : jobState(found)
    return {output: withRemarks(output, [summary, ...warnings]), summary, failed: !stop && Boolean(status)}
  },
}

export default job
