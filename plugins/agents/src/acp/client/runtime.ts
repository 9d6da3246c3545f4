import type {Runtime} from '@terminal221b/contracts'
import {localOnly} from '@terminal221b/kit/remote'
import {definitionOf} from './definition.ts'

const runtime: Runtime = {
  check(name, context) {
    const {remote} = context.workspace
    if (remote) throw localOnly('An ACP agent', remote)
    definitionOf(name, context)
  },
  async open(name, signal, context) {
    const {AcpSession} = await import('./session.ts')
    const session = new AcpSession(definitionOf(name, context), context)
    await session.start(signal)
    return session
  },
}

export default runtime
