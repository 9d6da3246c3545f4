import type {CodeRule, SyntaxMatcher} from '../../rule.ts'
import {HIGH_FOR_PASSWORDS, milderIfOptional, SHORT_RSA_KEY, WEAK_HASH} from '../shapes.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'javascript'

/** An option that is set to the boolean which turns a protection off. */
function switchedTo(value: boolean, setting: string): SyntaxMatcher {
  const written = value ? 'true|!0' : 'false|!1'
  return {
    prefilter: [new RegExp(`${setting}["'\\]]*\\s*[:=]\\s*(${written})`)],
    setting,
    when: [{at: '$VALUE', source: new RegExp(`^(${written})$`)}],
  }
}

const TURN_ON = {at: '$VALUE', find: /^false$/, put: 'true'} as const

export const JAVASCRIPT_PROTECTION: readonly CodeRule[] = [
  {
    id: 'js-tls-verification-off',
    language,
    ...WEAKNESSES.tls,
    help: 'Leave the checks on. For a private authority, pass its certificate as the ca option or in NODE_EXTRA_CA_CERTS.',
    unsafe: 'const agent = new https.Agent({rejectUnauthorized: false})',
    safe: 'const agent = new https.Agent({rejectUnauthorized: true})',
    match: milderIfOptional([
      // On a server, beside `requestCert`, the option makes a client's certificate optional.
      {...switchedTo(false, 'rejectUnauthorized'), unless: [{scope: /\brequestCert\s*:\s*true/}], fix: TURN_ON},
      {...switchedTo(false, 'strictSSL'), fix: TURN_ON},
      {
        prefilter: [/NODE_TLS_REJECT_UNAUTHORIZED/],
        setting: 'NODE_TLS_REJECT_UNAUTHORIZED',
        when: [{at: '$VALUE', value: /^0$/}],
        fix: {at: '$VALUE', find: /(?<=^["'`]?)0/, put: '1'},
      },
    ]),
  },
  {
    id: 'js-old-tls',
    language,
    ...WEAKNESSES.oldTls,
    help: "Set minVersion to 'TLSv1.2' or leave it out, and drop secureProtocol.",
    unsafe: "https.createServer({minVersion: 'TLSv1'})",
    safe: "https.createServer({minVersion: 'TLSv1.2'})",
    match: [
      {
        prefilter: [/\bminVersion\b/, /["']TLSv1(\.1)?["']/],
        setting: 'minVersion',
        when: [{at: '$VALUE', value: /^TLSv1(\.1)?$/}],
        fix: {at: '$VALUE', find: /(?<=^["'])TLSv1(\.1)?/, put: 'TLSv1.2', unless: [{scope: /\bmaxVersion\b/}]},
      },
      {
        prefilter: [/\bsecureProtocol\b/],
        setting: 'secureProtocol',
        when: [{at: '$VALUE', value: /^(SSLv[23]|TLSv1|TLSv1_1)_(client_|server_)?method$/}],
      },
    ],
  },
  {
    id: 'js-weak-hash',
    language,
    ...WEAKNESSES.hash,
    help: 'Use SHA-256, and scrypt or Argon2 for passwords.',
    unsafe: "crypto.createHash('md5').update(contents)",
    safe: "crypto.createHash('sha256').update(contents)",
    match: [
      {
        prefilter: [/\bcreateHash\b/, /["'`](md[45]|sha-?1)["'`]/i],
        calls: ['crypto.createHash'],
        when: [{at: 0, value: WEAK_HASH}],
        raise: [...HIGH_FOR_PASSWORDS, {to: 'high', when: {scope: /\.update\(\w*passw(or)?d/i}}],
      },
    ],
  },
  {
    id: 'js-weak-cipher',
    language,
    ...WEAKNESSES.cipher,
    help: 'Use createCipheriv with aes-256-gcm or chacha20-poly1305, and a fresh random IV.',
    unsafe: "crypto.createCipheriv('aes-128-ecb', key, null)",
    safe: "crypto.createCipheriv('aes-256-gcm', key, iv)",
    match: [
      {
        prefilter: [/\bcreateCipher(iv)?\b/],
        calls: ['crypto.createCipher{,iv}'],
        when: [{at: 0, value: /^(des|rc[24]|bf|blowfish)|ecb$/i}],
      },
    ],
  },
  {
    id: 'js-fixed-iv',
    language,
    title: 'A cipher is given the same IV every time',
    description: 'Equal messages then encrypt alike, and in GCM or CTR mode two messages give away each other.',
    cwe: 'CWE-1204',
    severity: 'medium',
    help: 'Make the IV with crypto.randomBytes for each message and store it beside the cipher text.',
    unsafe: "crypto.createCipheriv('aes-256-gcm', key, Buffer.from('000000000000'))",
    safe: "crypto.createCipheriv('aes-256-gcm', key, crypto.randomBytes(12))",
    match: [{prefilter: [/\bcreateCipheriv\b/], calls: ['crypto.createCipheriv'], when: [{at: 2, value: /^.{8,}$/}]}],
  },
  {
    id: 'js-short-key',
    language,
    ...WEAKNESSES.key,
    help: 'Use a modulusLength of 2048 or more, or an Ed25519 key.',
    unsafe: "crypto.generateKeyPairSync('rsa', {modulusLength: 1024})",
    safe: "crypto.generateKeyPairSync('rsa', {modulusLength: 2048})",
    match: [
      {
        prefilter: [/\bmodulusLength\s*:/],
        setting: 'modulusLength',
        when: [{at: '$VALUE', value: SHORT_RSA_KEY}],
        fix: {at: '$VALUE', find: SHORT_RSA_KEY, put: '2048'},
      },
    ],
  },
  {
    id: 'js-predictable-secret',
    language,
    ...WEAKNESSES.random,
    help: 'Use crypto.randomUUID, crypto.randomBytes or crypto.randomInt.',
    unsafe: 'const resetToken = Math.random().toString(36).slice(2)',
    safe: 'const resetToken = crypto.randomUUID()',
  },
  {
    id: 'js-jwt-unverified',
    language,
    ...WEAKNESSES.jwt,
    help: "List only the algorithm that you sign with, never 'none'.",
    unsafe: "jwt.verify(token, key, {algorithms: ['HS256', 'none']})",
    safe: "jwt.verify(token, key, {algorithms: ['HS256']})",
    match: [
      {
        prefilter: [/\balgorithms\s*:/, /["']none["']/],
        calls: ['*.verify'],
        when: [{at: 'algorithms', value: /[[,]none[\],]/}],
      },
    ],
  },
  {
    id: 'js-cors-any-origin',
    language,
    title: 'Any site may send requests with credentials',
    description:
      "Every origin is echoed back as allowed, so any page that a user visits can read your API's answers as that user.",
    cwe: 'CWE-942',
    severity: 'medium',
    help: 'List the origins that you serve.',
    unsafe: 'app.use(cors({origin: true, credentials: true}))',
    safe: "app.use(cors({origin: ['https://app.example.com'], credentials: true}))",
    match: [
      {
        prefilter: [/\borigin\s*:\s*true/],
        calls: ['cors', '*.enableCors'],
        when: [
          {at: 'origin', value: /^true$/},
          {at: 'credentials', value: /^true$/},
        ],
      },
    ],
  },
  {
    id: 'js-xxe',
    language,
    ...WEAKNESSES.xxe,
    help: 'Leave the noent option off.',
    unsafe: 'libxml.parseXml(body, {noent: true})',
    safe: 'libxml.parseXml(body, {noent: false})',
    match: [
      {
        prefilter: [/\bnoent\s*:/],
        calls: ['*.parseXml{,String,Async}'],
        when: [{at: 'noent', value: /^true$/}],
        fix: {at: 'noent', find: /^true$/, put: 'false'},
      },
    ],
  },
  {
    id: 'js-electron-isolation-off',
    language,
    title: "An Electron window's isolation is turned off",
    description: 'A script injected into the page reaches Node.js or other origins, and from there the whole machine.',
    cwe: 'CWE-653',
    severity: 'medium',
    help: 'Keep the defaults, and expose what the page needs through contextBridge in a preload script.',
    unsafe: 'new BrowserWindow({webPreferences: {nodeIntegration: true}})',
    safe: 'new BrowserWindow({webPreferences: {preload}})',
    match: [
      switchedTo(true, 'nodeIntegration'),
      switchedTo(false, 'contextIsolation'),
      switchedTo(false, 'webSecurity'),
    ],
  },
  {
    id: 'js-lenient-http-parser',
    language,
    title: 'The lenient HTTP parser is turned on',
    description:
      'It accepts malformed headers that a proxy reads differently, which lets one request be smuggled inside another.',
    cwe: 'CWE-444',
    severity: 'medium',
    help: 'Leave insecureHTTPParser off, and repair the peer that sends malformed headers.',
    unsafe: 'http.createServer({insecureHTTPParser: true}, handle)',
    safe: 'http.createServer({insecureHTTPParser: false}, handle)',
    match: [{...switchedTo(true, 'insecureHTTPParser'), fix: {at: '$VALUE', find: /^true$/, put: 'false'}}],
  },
]
