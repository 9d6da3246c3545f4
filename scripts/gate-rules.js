// Lint rules that keep the three gates the only way out. Each power is allowed in the files listed for it and nowhere
// else, so a new use is a reviewed change to this file. They catch mistakes; code that sets out to evade them can.

const anyOf = (names) => `/^(${names.join('|').replaceAll('/', '\\x2f')})$/`
const builtin = (...names) => names.map((name) => `(node:)?${name}`)

/** Every way to load one of these modules at run time. */
function loading(...modules) {
  const name = anyOf(modules)
  return [
    `ImportDeclaration[importKind!="type"][source.value=${name}]`,
    `:matches(ImportExpression, ExportAllDeclaration, ExportNamedDeclaration)[source.value=${name}]`,
    `CallExpression[callee.property.name="getBuiltinModule"][arguments.0.value=${name}]`,
    `CallExpression[callee.name=/^(require|load)$/][arguments.0.value=${name}]`,
  ]
}

/** An import of one of these names from the kit. */
const importing = (...names) =>
  `ImportDeclaration[source.value=/^@terminal221b.kit/] > ImportSpecifier[imported.name=${anyOf(names)}]`

const FS = builtin('fs', 'fs/promises')
const FS_READERS = [
  '(access|exists|l?stat|fstat|statfs|readFile|readdir|readlink|realpath|opendir|open|read|close)(Sync)?',
  'createReadStream|constants|watch|watchFile|unwatchFile',
]

const POWERS = {
  'start-process': {
    message: 'Run what a model or a project proposed through context.commands.',
    selectors: [
      ...loading(...builtin('child_process', 'cluster'), 'execa', 'cross-spawn', '.*/client/stdio(.js)?'),
      'MemberExpression[property.name="run"]:matches([object.name="processes"], [object.property.name="processes"])',
    ],
    allowed: [
      // The command gate, and the plain runner that the files below use.
      'src/kit/src/private/{commands/supervise,processes,remote/connection}.ts',
      'src/kit/src/private/sandbox/{bubblewrap,seatbelt,command-host,session/namespaces,session/socket-broker}.ts',
      // Git, with hooks, filters and the network off.
      'src/kit/src/private/git/invocation.ts',
      'plugins/security/src/{history/git-pipeline,scan/blob-reader,hook/install-hook}.ts',
      // This program again.
      'src/host/src/completions/follow.ts',
      'src/kit/src/private/scanning/isolation/parent.ts',
      'plugins/setup/src/{authoring/trial/parent,guide/guide}.ts',
      // Fixed questions to installed programs, such as their version.
      'plugins/setup/src/{doctor/*,toolchain/plan}.ts',
      // Programs that the user named, by a flag or in trusted config. docs/reference/threat-model.md lists them.
      'plugins/security/src/analyzers/workbench.ts',
      'plugins/agents/src/{acp/client/agent-process,exec/launch}.ts',
      'plugins/providers/src/local/server.ts',
      'plugins/chat/src/mcp/stdio-link.ts',
    ],
  },
  'use-network': {
    message: 'Send text through context.outbound.',
    selectors: [
      ...loading(...builtin('https?', 'http2', 'net', 'tls', 'dgram', 'dns(/promises)?')),
      ...loading(
        'node-fetch',
        'undici',
        '.*/network/(fetch|proxy)(.ts)?',
        '(openai|@anthropic-ai|@modelcontextprotocol)(/.*)?',
      ),
      importing('directFetch', 'proxiedFetch'),
      ':matches(CallExpression, NewExpression) > Identifier.callee[name=/^(fetch|WebSocket|EventSource)$/]',
      'MemberExpression[object.name="globalThis"][property.name=/^(fetch|WebSocket|EventSource)$/]',
    ],
    allowed: [
      'src/kit/src/private/network/**',
      // Called by the outbound gate, with text that it has redacted and journalled.
      'plugins/providers/src/**',
      'plugins/chat/src/{web,mcp}/**',
      // Logging in, which sends nothing of a workspace.
      'src/kit/src/private/credentials/tokens.ts',
      'plugins/setup/src/auth/redirect.ts',
      // Fetching advisories, which sends nothing of a workspace.
      'plugins/security/src/dependencies/database.ts',
      // The sandbox's filtering proxy, and the ports that the user opens from it.
      'src/kit/src/private/sandbox/{network/host-filter,network/http-proxy,session/sandbox-session}.ts',
      // Pipes and Unix sockets.
      'src/kit/src/private/commands/supervise.ts',
      'plugins/chat/src/serve/{socket,server/serve}.ts',
    ],
  },
  'load-provider': {
    message: 'Reach a model through context.outbound.',
    selectors: [
      'CallExpression[callee.property.name=/^load/][arguments.0.value="providers"]',
      ...loading('.*/providers/src/.*'),
    ],
    allowed: ['src/kit/src/private/outbound/router.ts'],
  },
  'write-file': {
    message: 'Change a workspace through the patcher.',
    selectors: [
      `ImportDeclaration[importKind!="type"][source.value=${anyOf(FS)}] > :matches(ImportDefaultSpecifier, ImportNamespaceSpecifier, ImportSpecifier[importKind!="type"][imported.name!=${anyOf(FS_READERS)}])`,
      ...loading(...FS).slice(1),
      ...loading('.*/(atomic-write|replace-file)(.ts)?'),
      importing('createFile', 'replaceFile', 'writeExport', 'writePrivateFile'),
      'CallExpression[callee.name=/^open(Sync)?$/] > Literal[value=/^([wa]|r\\+)/]:nth-child(2)',
      'MemberExpression[property.name=/^O_(WRONLY|RDWR|CREAT|TRUNC|APPEND)$/]',
      // A FileStore's methods.
      'MemberExpression[property.name="replace"][object.property.name=/^(files|store)$/]',
      'MemberExpression[property.name=/^(abandon|removeEmptyFolders)$/]',
    ],
    allowed: [
      // The write gate, and the means of writing.
      'plugins/patch/src/store/**',
      'src/kit/src/private/storage/**',
      'src/host/src/replace-file.ts',
      // The sandbox's stand-ins for guarded paths.
      'src/kit/src/private/sandbox/{corrections,placeholders,session/sandbox-session,session/share}.ts',
      // Our own config, state and data folders.
      'src/host/src/{completions/store,disabled-plugins}.ts',
      'src/kit/src/private/{journal/*,commands/saved-rules,config/trust,credentials/store,outbound/placeholder-key}.ts',
      'src/kit/src/private/changes/{cache,stamp-index}.ts',
      'src/kit/src/private/outbound/workspace/{clean-files,recent-search}.ts',
      'plugins/agents/src/{history/database,history/prune,import/imported-session,listing/firings}.ts',
      'plugins/security/src/{flow/project/store,dependencies/database}.ts',
      'plugins/case/src/{store/*,signing/signer,task/records}.ts',
      'plugins/chat/src/{serve/socket,serve/server/serve,history/catalogue,ui/preferences}.ts',
      'plugins/chat/src/{mcp/tool-cache,subagents/hand-back,subagents/memory}.ts',
      // Temporary copies and pipes.
      'plugins/chat/src/subagents/copy.ts',
      'src/kit/src/private/{commands/supervise,git/worktree,remote/connection,scanning/scan,scanning/isolation/child}.ts',
      'plugins/agents/src/exec/launch.ts',
      'plugins/case/src/task/read-set.ts',
      'plugins/security/src/{analyzers/workbench,archives/seekable}.ts',
      'plugins/setup/src/authoring/trial/*',
      // The file that the user's own command asks for.
      'src/host/src/completions/shells.ts',
      'plugins/agents/src/{handoff/handoff,hook/install}.ts',
      'plugins/case/src/{bundle/files,inspect/inspect,proof/export}.ts',
      'plugins/chat/src/{commands/sessions-export,slash/export}.ts',
      'plugins/security/src/{hook/install-hook,reports/output-file}.ts',
      'plugins/setup/src/{authoring/create,settings/edit}.ts',
    ],
  },
}

const rules = Object.fromEntries(
  Object.entries(POWERS).map(([name, {message, selectors}]) => {
    const advice = `${message} If this is no way around a gate, list the file in scripts/gate-rules.js with the reason.`
    const create = (context) => ({[selectors.join(', ')]: (node) => context.report({node, message: advice})})
    return [name, {create}]
  }),
)

export function gateRules(files) {
  return [
    {plugins: {gates: {rules}}},
    ...Object.entries(POWERS).map(([name, {allowed}]) => ({
      files,
      ignores: [...allowed, 'src/kit/src/public/*'],
      rules: {[`gates/${name}`]: 'error'},
    })),
  ]
}
