import {statSync} from 'node:fs'
import type {RunContext} from '@terminal221b/contracts'
import {digestOf} from '@terminal221b/kit/digest'

/** Node and its libraries take these from the process, so a session cannot have its own. */
const PROCESS_VARIABLES =
  /^((https?|all|no|npm_config(_https?|_no)?)_proxy|NODE_EXTRA_CA_CERTS|NODE_TLS_REJECT_UNAUTHORIZED|SSL_CERT_(FILE|DIR)|(ANTHROPIC|OPENAI)_CUSTOM_HEADERS|OPENAI_(ORG|PROJECT)_ID)$/i
/** What the server needs for temporary files, the keychain and the time. */
const MACHINE_VARIABLES = /^(PATH|HOME|TMPDIR|TZ|LANG|DBUS_SESSION_BUS_ADDRESS|XDG_\w+|TERMINAL221B_(PROFILE|TRACE))$/

/** All in which a server must equal its client for a session to behave the same in either. Keys are for people. */
export type Setup = Readonly<Record<string, string>>

export function setupOf({productVersion, extensions, env}: RunContext): Setup {
  const plugins = extensions.plugins().filter(({status}) => status === 'enabled')
  const agent = extensions.origin('agent').url
  const variables = Object.entries(env).flatMap(([name, value]) =>
    value && PROCESS_VARIABLES.test(name) ? [[name, digestOf(value)]] : [],
  )
  return {
    version: productVersion,
    build: `${agent} ${statSync(new URL(agent)).mtimeMs}`,
    plugins: plugins.map(({name, version, root}) => `${name} ${version} ${root}`).join('\n'),
    umask: process.umask().toString(8),
    ...Object.fromEntries(variables),
  }
}

/** In words, or undefined if there is none. */
export function differenceBetween(server: Setup, client: Setup): string | undefined {
  if (server.version !== client.version) return `is version ${server.version}, and this is ${client.version}`
  if (server.build !== client.build) return 'is another build of this version'
  const names = Object.keys({...server, ...client}).filter((name) => server[name] !== client[name])
  return names.length > 0 ? `differs from this process in ${names.join(', ')}` : undefined
}

/** So that no library or child process can lend a session the keys of the shell that started the server. */
export function dropOwnVariables(env: NodeJS.ProcessEnv): void {
  for (const name of Object.keys(env)) {
    if (!PROCESS_VARIABLES.test(name) && !MACHINE_VARIABLES.test(name)) Reflect.deleteProperty(env, name)
  }
}
