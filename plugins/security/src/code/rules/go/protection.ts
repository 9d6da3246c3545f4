import type {Check, CodeRule} from '../../rule.ts'
import {HIGH_FOR_PASSWORDS, SHORT_RSA_KEY} from '../shapes.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'go'

const IS_FALSE: Check = {at: '$VALUE', source: /^false$/}
const SIGNS_IN = /sess|token|auth|jwt|^sid$/i
/** A script has to read a CSRF token's cookie. */
const FOR_SCRIPTS = /[cx]srf/i

/** Behind a switch such as --insecure, the program's user has chosen. */
const OPTED_OUT: Check = {
  condition:
    /insecure|verif|unsafe|untrusted|trust_?all|self_?signed|(skip|ignore|disable|no|strict|check|validate|invalid)_?(tls|ssl|cert)/i,
}

/** A package that helps tests has an ordinary file name. */
const HELPS_TESTS: Check = {file: /^(import)?\s+"testing"/m}

/** Digest authentication and its like prescribe the hash of `name:password`, so the program has no choice. */
const PRESCRIBED: Check = {at: 0, source: /(":"|%s:%s)[^]*passw(or)?d/i}

export const GO_PROTECTION: readonly CodeRule[] = [
  {
    id: 'go-tls-verification-off',
    language,
    ...WEAKNESSES.tls,
    help: 'Leave the checks on. For a private authority, put its certificate in RootCAs.',
    unsafe: 'var config = &tls.Config{InsecureSkipVerify: true}',
    safe: 'var config = &tls.Config{InsecureSkipVerify: false}',
    match: [
      {
        setting: 'InsecureSkipVerify',
        when: [{at: '$VALUE', source: /^true$/}],
        // It is also how a program says that it checks the certificate itself.
        // A WebSocket library has a field of this name too, which is about origins.
        unless: [{scope: /\bVerify(PeerCertificate|Connection)\s*[:=]|\bAcceptOptions\{/}],
        raise: [OPTED_OUT, HELPS_TESTS].map((when) => ({to: 'medium', when})),
        fix: {at: '$VALUE', find: /^true$/, put: 'false', unless: [HELPS_TESTS]},
      },
    ],
  },
  {
    id: 'go-old-tls',
    language,
    ...WEAKNESSES.oldTls,
    help: 'Set MinVersion to tls.VersionTLS12 or leave it out.',
    unsafe: 'var config = &tls.Config{MinVersion: tls.VersionTLS10}',
    safe: 'var config = &tls.Config{MinVersion: tls.VersionTLS12}',
    match: [
      {
        prefilter: [/\btls\.Version(SSL30|TLS1[01])/],
        setting: 'MinVersion',
        when: [{at: '$VALUE', source: /^tls\.Version(SSL30|TLS1[01])$/}],
        fix: {at: '$VALUE', find: /(SSL30|TLS1[01])$/, put: 'TLS12', unless: [{scope: /\bMaxVersion\b/}]},
      },
    ],
  },
  {
    id: 'go-ssh-any-host',
    language,
    ...WEAKNESSES.hostKey,
    help: 'Use knownhosts.New or ssh.FixedHostKey.',
    unsafe: 'var config = ssh.ClientConfig{HostKeyCallback: ssh.InsecureIgnoreHostKey()}',
    safe: 'var config = ssh.ClientConfig{HostKeyCallback: ssh.FixedHostKey(key)}',
    match: [{prefilter: [/\.InsecureIgnoreHostKey\(/], calls: ['*.InsecureIgnoreHostKey']}],
  },
  {
    id: 'go-weak-hash',
    language,
    ...WEAKNESSES.hash,
    help: 'Use crypto/sha256, and Argon2 or bcrypt for passwords.',
    unsafe: 'import "crypto/md5"\nvar sum = md5.Sum(contents)',
    safe: 'import "crypto/sha256"\nvar sum = sha256.Sum256(contents)',
    match: [
      {
        prefilter: [/"crypto\/(md5|sha1)"/],
        calls: ['crypto/{md5,sha1}.{New,Sum}'],
        raise: [{to: 'medium', when: PRESCRIBED}, ...HIGH_FOR_PASSWORDS],
      },
    ],
  },
  {
    id: 'go-weak-cipher',
    language,
    ...WEAKNESSES.cipher,
    help: 'Use aes.NewCipher with cipher.NewGCM.',
    unsafe: 'import "crypto/des"\nvar block, err = des.NewCipher(key)',
    safe: 'import "crypto/aes"\nvar block, err = aes.NewCipher(key)',
    match: [{prefilter: [/"crypto\/(des|rc4)"/], calls: ['crypto/{des,rc4}.New{,TripleDES}Cipher']}],
  },
  {
    id: 'go-short-key',
    language,
    ...WEAKNESSES.key,
    help: 'Use 2048 bits or more, or an Ed25519 key.',
    unsafe: 'import "crypto/rsa"\nvar key, err = rsa.GenerateKey(rand.Reader, 1024)',
    safe: 'import "crypto/rsa"\nvar key, err = rsa.GenerateKey(rand.Reader, 2048)',
    match: [
      {
        prefilter: [/\.GenerateKey\(/, /"crypto\/rsa"/],
        calls: ['crypto/rsa.GenerateKey'],
        when: [{at: 1, value: SHORT_RSA_KEY}],
        fix: {at: 1, find: SHORT_RSA_KEY, put: '2048'},
      },
    ],
  },
  {
    id: 'go-predictable-secret',
    language,
    ...WEAKNESSES.random,
    help: 'Use crypto/rand.',
    unsafe: 'import "math/rand"\nvar otp = rand.Intn(1000000)',
    safe: 'import "crypto/rand"\nvar otp, err = rand.Int(rand.Reader, limit)',
  },
  {
    id: 'go-insecure-cookie',
    language,
    ...WEAKNESSES.cookie,
    help: 'Set Secure and HttpOnly to true.',
    unsafe: 'var cookie = http.Cookie{Name: "session", Secure: false, HttpOnly: true}',
    safe: 'var cookie = http.Cookie{Name: "session", Secure: true, HttpOnly: true}',
    match: [
      ...['Secure', 'HttpOnly', 'HTTPOnly'].map((setting) => ({
        prefilter: [/\.Cookie\b|\bsessions\./],
        setting,
        when: [IS_FALSE],
        unless: [{scope: new RegExp(`\\.${setting} = true`)}],
      })),
      // Both are off unless they are set.
      ...['Secure', 'HttpOnly'].map((flag) => ({
        calls: ['net/http.SetCookie', 'github.com/labstack/echo.Context().SetCookie'],
        when: [{at: 'Name', value: SIGNS_IN}, {at: 'Value'}],
        unless: [
          {at: flag},
          {at: 'Name', value: FOR_SCRIPTS},
          {at: 'Value', source: /^""$/},
          {at: 'MaxAge', value: /^-/},
        ],
      })),
      ...[5, 6].map((at) => ({
        calls: ['github.com/gin-gonic/gin.Context().SetCookie'],
        when: [{at, source: /^false$/}],
        unless: [
          {at: 0, value: FOR_SCRIPTS},
          {at: 1, source: /^""$/},
        ],
      })),
    ],
  },
  {
    id: 'go-csrf-off',
    language,
    ...WEAKNESSES.csrf,
    help: 'Leave the check on, and send the token with each form.',
    unsafe: 'import "github.com/gorilla/csrf"\nvar checked = csrf.UnsafeSkipCheck(request)',
    safe: 'import "github.com/gorilla/csrf"\nvar token = csrf.Token(request)',
    match: [
      {calls: ['github.com/gorilla/csrf.UnsafeSkipCheck', '*.AddInsecureBypassPattern']},
      {setting: 'EnableXSRF', when: [IS_FALSE]},
    ],
  },
  {
    id: 'go-debug-mode',
    language,
    ...WEAKNESSES.debug,
    description:
      "Echo then sends the text of internal errors to any visitor, Beego sends stack traces, and Gin logs a failed request's headers.",
    severity: 'low',
    help: 'Take the mode from the environment, with release as the default.',
    unsafe: 'import "github.com/gin-gonic/gin"\nfunc main() { gin.SetMode(gin.DebugMode) }',
    safe: 'import "github.com/gin-gonic/gin"\nfunc main() { gin.SetMode(gin.ReleaseMode) }',
    match: [
      {calls: ['github.com/gin-gonic/gin.SetMode'], when: [{at: 0, source: /^(gin\.DebugMode|"debug")$/}]},
      {
        setting: 'Debug',
        when: [
          {at: '$TARGET', name: /labstack\/echo\.(New|Echo)\(\)$/},
          {at: '$VALUE', source: /^true$/},
        ],
      },
      {prefilter: [/beego/], setting: 'RunMode', when: [{at: '$VALUE', source: /^("dev"|\w+\.DEV)$/}]},
    ].map((matcher) => ({...matcher, unless: [{condition: /debug|dev|mode|env|verbose/i}]})),
  },
  {
    id: 'go-autoescape-off',
    language,
    ...WEAKNESSES.autoescape,
    help: 'Leave escaping on, and mark the few values that are HTML.',
    unsafe: 'import "github.com/flosch/pongo2/v6"\nfunc init() { pongo2.SetAutoescape(false) }',
    safe: 'import "github.com/flosch/pongo2/v6"\nfunc init() { pongo2.SetAutoescape(true) }',
    match: [
      {calls: ['github.com/flosch/pongo2.SetAutoescape'], when: [{at: 0, value: /^false$/}]},
      {calls: ['github.com/CloudyKit/jet.WithSafeWriter'], when: [{at: 0, source: /^nil$/}]},
    ],
  },
]
