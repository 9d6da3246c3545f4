// Where things are on a host. `~` is the home folder, and `$NAME` a variable; a path that is absent is passed over.
import {isAbsolute, resolve} from 'node:path'
import type {Environment} from '@terminal221b/contracts'

const list = (text: string): string[] => text.trim().split(/\s*\n\s*/)
const words = (text: string): string[] => text.trim().split(/\s+/)

/** Whichever `--profile` is in use, the keys, journals and server sockets of the others are as private as its own. */
export const OWN_FOLDERS = words(`
  ~/.config $XDG_CONFIG_HOME ~/.local/share $XDG_DATA_HOME ~/.local/state $XDG_STATE_HOME ~/.cache $XDG_CACHE_HOME
`).flatMap((base) => [`${base}/terminal221b`, `${base}/terminal221b-profiles`])

/** Hidden in every profile. */
export const CREDENTIALS = [
  ...OWN_FOLDERS,
  ...words(`
    ~/.ssh ~/.gnupg $GNUPGHOME ~/.password-store $PASSWORD_STORE_DIR ~/.pki ~/.local/share/keyrings
    ~/.local/share/kwalletd ~/.config/op ~/.1password ~/.config/Bitwarden ~/.config/sops ~/.config/age ~/.vault-token
    ~/.aws $AWS_SHARED_CREDENTIALS_FILE $AWS_WEB_IDENTITY_TOKEN_FILE ~/.azure ~/.config/gcloud ~/.boto ~/.s3cfg ~/.oci
    $GOOGLE_APPLICATION_CREDENTIALS ~/.config/doctl ~/.config/hcloud ~/.config/rclone ~/.fly ~/.config/.wrangler
    ~/.config/netlify ~/.local/share/com.vercel.cli ~/.config/configstore ~/.config/stripe ~/.databrickscfg
    ~/.kube $KUBECONFIG ~/.docker ~/.config/containers/auth.json ~/.config/helm ~/.terraformrc
    ~/.terraform.d/credentials.tfrc.json ~/.pulumi/credentials.json
    ~/.netrc ~/.authinfo ~/.git-credentials ~/.config/git/credentials ~/.config/gh $XDG_CONFIG_HOME/gh ~/.config/hub
    ~/.config/glab-cli ~/.subversion/auth ~/.pgpass ~/.my.cnf ~/.mylogin.cnf ~/.Xauthority ~/.env ~/.envrc ~/.secrets
    ~/.config/pypoetry/auth.toml ~/.gem/credentials
    ~/.cargo/credentials ~/.cargo/credentials.toml $CARGO_HOME/credentials $CARGO_HOME/credentials.toml
    ~/.cache/huggingface/token ~/.cache/huggingface/stored_tokens ~/.kaggle
    ~/.claude ~/.claude.json ~/.anthropic ~/.config/anthropic ~/.codex ~/.gemini ~/.config/github-copilot
    ~/.local/share/opencode ~/.aider.conf.yml
    ~/.bash_history ~/.zsh_history ~/.local/share/fish ~/.python_history ~/.node_repl_history ~/.psql_history
    ~/.mysql_history ~/.bashrc ~/.bash_profile ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile ~/.config/fish
    ~/.mozilla ~/.thunderbird ~/.config/google-chrome ~/.config/chromium ~/.config/BraveSoftware
    ~/.config/microsoft-edge ~/.config/Slack ~/.config/discord
    ~/.config/solana ~/.ethereum ~/.foundry/keystores ~/.bitcoin ~/.electrum ~/.sui
    /etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh /etc/ssl/private /etc/wireguard
    /etc/NetworkManager/system-connections
  `),
  ...list(`
    ~/Library/Keychains
    ~/Library/Cookies
    ~/Library/Application Support/Google/Chrome
    ~/Library/Application Support/Firefox
  `),
]

/** Where services keep their sockets and people their temporary files. */
export const RUNTIME_FOLDERS = words(`/run /var/run /var/tmp $XDG_RUNTIME_DIR /mnt/wsl /mnt/wslg`)

/** Shown in every profile, wherever they are. */
export const SYSTEM = words(`
  /usr /bin /sbin /lib /lib32 /lib64 /libx32 /etc /etc/resolv.conf /opt /sys /snap /nix/store /run/current-system
  /run/opengl-driver /gnu/store /home/linuxbrew /System /Library /Applications/Xcode.app /private/var/db
  /private/var/select
`)

/** All that `strict` shows beside the system, the workspace and what is on PATH. */
export const TOOLCHAINS = words(`
  ~/.nvm $NVM_DIR ~/.volta ~/.fnm ~/.local/share/fnm ~/.bun ~/.deno ~/.local/share/pnpm ~/.cache/node
  ~/.pyenv $PYENV_ROOT ~/.local/share/uv/python ~/.local/share/uv/tools ~/.local/share/pipx ~/.local/pipx
  ~/.cache/pypoetry/virtualenvs ~/.local/share/virtualenvs $VIRTUAL_ENV $CONDA_PREFIX
  ~/.cargo $CARGO_HOME ~/.rustup $RUSTUP_HOME
  ~/go/pkg $GOPATH/pkg $GOROOT $GOMODCACHE ~/sdk
  ~/.sdkman ~/.m2 ~/.gradle $JAVA_HOME ~/.rbenv ~/.rvm ~/.gem ~/.dotnet ~/.nuget/packages ~/.ghcup ~/.opam
  ~/.asdf ~/.tool-versions ~/.local/share/mise ~/.nix-profile ~/.foundry/bin ~/.svm ~/.cache/ms-playwright
  $NODE_EXTRA_CA_CERTS $SSL_CERT_FILE $SSL_CERT_DIR $REQUESTS_CA_BUNDLE
`)

/** What a `bin` folder on PATH needs from beside it. */
export const INSTALLATION_PARTS = words('lib lib64 libexec include pyvenv.cfg')

/** Folders in node_modules that test runners and bundlers write to. */
export const DEPENDENCY_SCRATCH = words('.cache .tmp .vite .vite-temp .vitest')

/** Fills in `~` and variables, dropping a path whose variable is not an absolute path. */
export function expandPaths(paths: readonly string[], home: string, env: Environment): string[] {
  return paths.flatMap((path) => {
    const [, start = '', rest = ''] = /^(~|\$\w+)?(.*)$/s.exec(path) ?? []
    const base = start === '~' ? home : start === '' ? '/' : env[start.slice(1)]
    return base && isAbsolute(base) ? [resolve(base + rest)] : []
  })
}
