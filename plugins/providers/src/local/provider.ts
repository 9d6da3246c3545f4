import {once} from 'node:events'
import {closeSync, openSync, readSync, statSync} from 'node:fs'
import {resolve} from 'node:path'
import {CliError, type Provider, type RunContext} from '@terminal221b/contracts'
import {chatCompletions} from '../chat-completions/provider.ts'
import {connectionTo} from '../openai/connection.ts'
import {type LocalServer, startServer} from './server.ts'

const MAGIC = 'GGUF'

function modelFile(name: string, {directories, env}: RunContext): string {
  // Under `serve`, this process is not where the user is.
  const folder = env.TERMINAL221B_CLIENT_CWD ?? '.'
  // A shell leaves the ~ in `local:~/model.gguf` as it is.
  const path = name.startsWith('~/') ? resolve(directories.home, name.slice(2)) : resolve(folder, name)
  if (!statSync(path, {throwIfNoEntry: false})?.isFile()) {
    throw new CliError('not_found', `There is no model file at ${path}.`, ['Write the model as local:PATH.gguf.'])
  }
  const start = Buffer.alloc(MAGIC.length)
  const file = openSync(path, 'r')
  readSync(file, start)
  closeSync(file)
  if (start.toString('latin1') !== MAGIC) {
    throw new CliError('invalid_input', `${path} is not a GGUF model.`, [
      'Download the model in GGUF form. If it came from git, fetch its content with: git lfs pull',
    ])
  }
  return path
}

const local: Provider = {
  connect(context, id) {
    let loaded: {name: string; server: LocalServer; connection: ReturnType<typeof connectionTo>} | undefined

    context.signal.addEventListener('abort', () => loaded?.server.stop())

    /** One model is in memory at a time. */
    function load(name: string): NonNullable<typeof loaded> {
      if (loaded?.name === name && !loaded.server.hasEnded) return loaded
      const path = modelFile(name, context)
      loaded?.server.stop()
      const server = startServer(path, context.config.providers?.[id]?.models?.[name]?.contextWindow, context)
      return (loaded = {name, server, connection: connectionTo(() => server.ready, chatCompletions, context)})
    }

    return {
      endpoint: 'http://127.0.0.1',
      async send(request, onDelta) {
        const {server, connection} = load(request.model)
        // An interrupted request does not wait for the model, which goes on loading for the next.
        await Promise.race([server.ready, once(request.signal, 'abort')])
        request.signal.throwIfAborted()
        return connection.send(request, onDelta)
      },
      describe: (name) => load(name).connection.describe(name),
    }
  },
}

export default local
