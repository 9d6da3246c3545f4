import type {Rule as NodeRule} from '@ast-grep/napi'
import type {CodeRule} from '../rule.ts'
import {WEAKNESSES} from './weaknesses.ts'

const language = 'shell'
const DOWNLOADS = /\b(curl|wget)\b/
const LOOPBACK = {at: '*', value: /^(\w+:\/\/)?(localhost|127\.0\.0\.1|\[::1\])([:/]|$)/}
const OVER_HTTP = [{to: 'high', when: {at: '$MATCH', source: /\bhttp:\/\/(?!localhost|127\.)/}}] as const
/** `k` among short options that take no value, so that it is not a letter of one's value. */
const CURL_INSECURE = /^(-k|--insecure)$|(?<=^-[fsSLvIiO]*)k(?=[fsSLvIiO]*[oXHud]?$)/

const DOWNLOAD: NodeRule = {kind: 'command', regex: '^(sudo\\s+)?(\\S*/)?(curl|wget)\\s'}
const DOWNLOAD_STAGE: NodeRule = {any: [DOWNLOAD, {kind: 'redirected_statement', has: DOWNLOAD}]}
const SUBSTITUTED: NodeRule = {
  any: [{kind: 'command_substitution'}, {kind: 'process_substitution'}],
  has: DOWNLOAD_STAGE,
}

export const SHELL_RULES: readonly CodeRule[] = [
  {
    id: 'sh-run-download',
    language,
    title: 'A download is run without being checked',
    description:
      'Whoever controls the server runs code here, and a transfer that is cut short runs half a script. The finding is high over plain HTTP, where anyone on the network path can too.',
    cwe: 'CWE-494',
    severity: 'medium',
    help: 'Download to a file, compare it with a pinned checksum, then run it.',
    unsafe: 'curl -fsSL https://example.com/install.sh | sudo bash',
    safe: 'curl -fsSLO https://example.com/install.sh\nsha256sum -c install.sha256 && bash install.sh',
    match: [
      {
        prefilter: [DOWNLOADS],
        node: {
          kind: 'pipeline',
          // A shell with -c or a file to run takes the download as data.
          has: {
            kind: 'command',
            regex:
              '^((sudo|env|-\\w+|\\w+=\\S*)\\s+)*(\\S*/)?((ba|z|da)?sh(\\s+-[^c\\s]*(\\s[\\s\\S]*)?)?|python3?(\\s+-(\\s[\\s\\S]*)?)?)$',
            follows: {...DOWNLOAD_STAGE, stopBy: 'end'},
          },
        },
        raise: OVER_HTTP,
      },
      {
        prefilter: [/[<$]\(\s*(curl|wget)\b/],
        node: {
          kind: 'command',
          regex: '^(sudo\\s+)?(\\S*/)?((ba|z|da)?sh(\\s+-\\w+)*|eval|source|\\.)\\s+"?[<$]\\(',
          has: {any: [SUBSTITUTED, {kind: 'string', has: SUBSTITUTED}]},
        },
        raise: OVER_HTTP,
      },
    ],
  },
  {
    id: 'sh-eval-argument',
    language,
    cwe: WEAKNESSES.command.cwe,
    severity: 'medium',
    title: "eval runs a script's argument",
    description: 'The argument is read again as shell code, so whoever supplies it can run any program.',
    help: 'Run "$@" directly, or use an array or ${!name} for what eval was meant to do.',
    unsafe: 'eval "tar xf $1"',
    safe: 'tar xf "$1"',
    match: [
      {
        prefilter: [/\beval\s.*\$\{?[1-9@*]/],
        node: {
          kind: 'command',
          regex: '^eval\\s',
          has: {any: [{kind: 'simple_expansion'}, {kind: 'expansion'}], regex: '^\\$\\{?[1-9@*]\\}?$', stopBy: 'end'},
          // A function's arguments come from the script itself, and are often the names of variables.
          not: {any: [{inside: {kind: 'function_definition', stopBy: 'end'}}, {regex: '^eval\\s+"?set\\s'}]},
        },
      },
    ],
  },
  {
    id: 'sh-tls-verification-off',
    language,
    ...WEAKNESSES.tls,
    help: "Leave the checks on. For a private authority, name its certificate, as with curl's --cacert.",
    unsafe: 'curl --insecure -O https://example.com/app.tar.gz',
    safe: 'curl -O https://example.com/app.tar.gz',
    match: [
      {
        prefilter: [/\bcurl\b/, /\s-\w*k|--insecure/],
        calls: ['curl'],
        when: [{at: '*', source: CURL_INSECURE}],
        unless: [LOOPBACK, {at: '*', value: /^--pinnedpubkey/}],
        fix: {at: '*', find: CURL_INSECURE, put: ''},
      },
      {
        prefilter: [/--no-check-certificate/],
        calls: ['wget'],
        when: [{at: '*', value: /^--no-check-certificate$/}],
        unless: [LOOPBACK],
        fix: {at: '*', find: /^--no-check-certificate$/, put: ''},
      },
      {
        prefilter: [/sslverify|strict-ssl/i],
        calls: ['{git,npm,pnpm,yarn}'],
        when: [{at: '$MATCH', source: /(http\.sslverify|strict-ssl)[\s=]+["']?false/i}],
      },
      {prefilter: [/GIT_SSL_NO_VERIFY=/], setting: 'GIT_SSL_NO_VERIFY', when: [{at: '$VALUE', value: /^(1|true)$/}]},
      {
        prefilter: [/NODE_TLS_REJECT_UNAUTHORIZED=/],
        setting: 'NODE_TLS_REJECT_UNAUTHORIZED',
        when: [{at: '$VALUE', value: /^0$/}],
      },
    ],
  },
  {
    id: 'sh-ssh-any-host',
    language,
    ...WEAKNESSES.hostKey,
    help: "Put the server's key in known_hosts, or at least use StrictHostKeyChecking=accept-new.",
    unsafe: 'ssh -o StrictHostKeyChecking=no deploy@example.com',
    safe: 'ssh -o StrictHostKeyChecking=yes deploy@example.com',
    match: [
      {
        prefilter: [/StrictHostKeyChecking/i],
        calls: ['{ssh,scp,sftp,rsync,sshpass}'],
        when: [{at: '*', value: /StrictHostKeyChecking[= ](no|off)\b/i}],
      },
    ],
  },
  {
    id: 'sh-unsigned-packages',
    language,
    title: 'Packages are installed without checking their signatures',
    description: "A mirror, or anyone between it and you, can swap a package, and a package's scripts run as root.",
    cwe: 'CWE-347',
    severity: 'medium',
    help: "Install the repository's signing key instead.",
    unsafe: 'apt-get install --allow-unauthenticated nginx',
    safe: 'apt-get install nginx',
    match: [
      {
        prefilter: [/--(allow-un|force-yes|no-?gpg)/],
        calls: ['{apt,apt-get,apk,yum,dnf,zypper}'],
        when: [{at: '*', value: /^--(allow-unauthenticated|allow-untrusted|force-yes|nogpgcheck|no-gpg-checks)$/}],
      },
    ],
  },
  {
    id: 'sh-plain-http-index',
    language,
    title: 'Packages come from an index over plain HTTP',
    description: 'Anyone on the network path can swap a package, and installing it runs their code.',
    cwe: 'CWE-319',
    severity: 'medium',
    help: 'Use the https address of the index.',
    unsafe: 'pip install --index-url http://packages.example.com/simple app',
    safe: 'pip install --index-url https://packages.example.com/simple app',
    match: [
      {
        prefilter: [/http:\/\//, /index-url|registry|\s-i\s/],
        calls: ['{pip,pip3,uv,npm,pnpm,yarn}'],
        when: [{at: '$MATCH', source: /(index-url|registry|\s-i)[\s=]+["']?http:\/\/(?!localhost|127\.)/}],
      },
    ],
  },
  {
    id: 'sh-world-writable',
    language,
    ...WEAKNESSES.writable,
    help: 'Use 600 or 644 for a file, and 700 or 755 for a folder or a program. Change the owner if another user must write.',
    unsafe: 'chmod -R 777 /srv/app',
    safe: 'chmod -R 755 /srv/app',
    match: [
      {
        prefilter: [/\bchmod\s/],
        calls: ['chmod'],
        when: [{at: '*', value: /^0?[0-7]{2}[2367]$|(^|,)[ug]*[ao][ugo]*[+=][rxX]*w[rxX]*(,|$)/}],
      },
    ],
  },
]
