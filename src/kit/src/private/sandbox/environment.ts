import type {RunContext} from '@terminal221b/contracts'
import type {SandboxProfile} from '@terminal221b/contracts/config/sandbox'

const SECRET_NAME =
  /(KEYS?|TOKENS?|PASS)(_|$)|SECRET|PASSW|PASSPHRASE|CREDENTIAL|MNEMONIC|COOKIE|WEBHOOK|(^|_)(AUTH|AUTHORIZATION|PAT|DSN|SEED|JWT|SESSION|HEADERS)(_|$)|_PWD$/i
const VENDOR_NAME = /^(ANTHROPIC|CLAUDE|OPENAI|OPENROUTER|GEMINI|XAI|AZURE|AWS|VAULT|OP|BW|TERMINAL221B)_/
/** Lead to a socket of the host's, or change what a shell or git does with a command that was judged harmless. */
const HOST_NAME =
  /^(SSH_|GPG_|DBUS_|TMUX|BASH_FUNC_|GIT_CONFIG_(COUNT|KEY|VALUE|PARAMETERS))|^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|DOCKER_HOST|BASH_ENV|ENV|SHELLOPTS|BASHOPTS|CDPATH|OLDPWD|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE)$/
const PASSWORD_IN_URL = /:\/\/[^/\s@:]*:[^/\s@]+@/

/** All that `strict` passes on. */
const TOOLCHAIN_NAME =
  /^(PATH|HOME|USER|LOGNAME|SHELL|TERM|COLORTERM|COLUMNS|LINES|NO_COLOR|FORCE_COLOR|CI|TZ|LANG|LANGUAGE|LC_\w+|XDG_CACHE_HOME|(NVM|VOLTA|FNM|PNPM|PYENV|CONDA|CARGO|RUSTUP|ASDF|MISE|RBENV|SDKMAN|CGO|NODE)_\w+|GO[A-Z0-9]+|VIRTUAL_ENV|PYTHON\w+|RUSTFLAGS|JAVA_HOME|CC|CXX|(C|CXX|LD)FLAGS|PKG_CONFIG_PATH|LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|(HTTPS?|NO)_PROXY|(https?|no)_proxy)$/

export function isSecretVariable(name: string): boolean {
  return SECRET_NAME.test(name)
}

/** Our own environment without whatever is named like a secret or looks like one. */
export function environmentFor(
  profile: SandboxProfile,
  context: Pick<RunContext, 'env' | 'config' | 'outbound'>,
): Record<string, string> {
  const granted = context.config.sandbox?.env ?? []
  const passes = (name: string, value: string): boolean =>
    (profile === 'standard' || TOOLCHAIN_NAME.test(name)) &&
    ![SECRET_NAME, VENDOR_NAME, HOST_NAME].some((pattern) => pattern.test(name)) &&
    !PASSWORD_IN_URL.test(value) &&
    context.outbound.redact(`${name}=${value}`).redactions.length === 0
  return Object.fromEntries(
    Object.entries(context.env).flatMap(([name, value]) =>
      value !== undefined && (granted.includes(name) || passes(name, value)) ? [[name, value]] : [],
    ),
  )
}
