import type {CodeRule} from '../../rule.ts'
import {HIGH_FOR_PASSWORDS, milderIfOptional, SHORT_RSA_KEY, WEAK_HASH} from '../shapes.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'python'
const VERIFY_OFF = /\bverify\s*=\s*False/
const VERBS = '{get,post,put,patch,delete,head,options,request,send,stream}'
const VERIFY = {when: [{at: 'verify', value: /^False$/}], fix: {at: 'verify', find: /^False$/, put: 'True'}}
const NOT_FOR_SECURITY = {at: 'usedforsecurity'}
/** A hasher that names its algorithm is one of several, which a setting has to choose. */
const BY_USE = [{to: 'low', when: {scope: /\bself\.algorithm\b/}} as const, ...HIGH_FOR_PASSWORDS]
const KEY_SIZE = ['key_size', 'bits', 1, 0]

export const PYTHON_PROTECTION: readonly CodeRule[] = [
  {
    id: 'py-tls-verification-off',
    language,
    ...WEAKNESSES.tls,
    help: 'Leave the checks on. For a private authority, pass the path of its certificate as verify.',
    unsafe: 'requests.get(url, verify=False)',
    safe: 'requests.get(url, verify=True)',
    match: milderIfOptional([
      {
        prefilter: [VERIFY_OFF],
        calls: [
          `{requests,requests.api,requests.Session(),requests.session(),httpx}.${VERBS}`,
          'httpx.{Client,AsyncClient,HTTPTransport,AsyncHTTPTransport}',
          'boto3{,.Session(),.session.Session()}.{client,resource}',
        ],
        ...VERIFY,
      },
      // A session that was passed in has no known origin, so its name has to tell.
      {
        prefilter: [VERIFY_OFF, /\b(import|from) (requests|httpx)\b/],
        calls: [`*.${VERBS}`],
        ...VERIFY,
        when: [...VERIFY.when, {at: '$RECEIVER', source: /(session|sess|http|client)(\(\))?$/i}],
      },
      {
        prefilter: [/\.verify\s*=\s*False/, /\brequests\b/],
        setting: 'verify',
        when: [
          {at: '$VALUE', value: /^False$/},
          {at: '$TARGET', name: /^requests\.[sS]ession\(\)$|^~.*session$/},
        ],
        fix: {at: '$VALUE', find: /^False$/, put: 'True'},
      },
      {
        prefilter: [/\b(verify_)?ssl\s*=\s*False/, /aiohttp/],
        calls: ['aiohttp.TCPConnector', `aiohttp.ClientSession().${VERBS}`],
        when: [{at: ['ssl', 'verify_ssl'], value: /^False$/}],
      },
    ]),
  },
  {
    id: 'py-unverified-ssl-context',
    language,
    ...WEAKNESSES.tls,
    title: 'An SSL context accepts any certificate',
    help: 'Use ssl.create_default_context, with cafile for a private authority.',
    unsafe: 'context = ssl._create_unverified_context()',
    safe: 'context = ssl.create_default_context()',
    match: milderIfOptional([
      {
        prefilter: [/_create_unverified_context/],
        calls: ['ssl._create_unverified_context'],
        fix: {
          at: '$CALLEE',
          find: /(?<=\.)_create_unverified_context$/,
          put: 'create_default_context',
          unless: [{at: '*'}],
        },
      },
      {
        prefilter: [/_create_unverified_context/],
        setting: '_create_default_https_context',
        when: [{at: '$VALUE', name: /^ssl\._create_unverified_context$/}],
        fix: {at: '$VALUE', find: /(?<=\.)_create_unverified_context$/, put: 'create_default_context'},
      },
      {
        prefilter: [/\.verify_mode\s*=\s*[\w.]*CERT_NONE/],
        setting: 'verify_mode',
        when: [{at: '$VALUE', name: /\bCERT_NONE$/}],
        // A class that sets its own is a context, not the user of one.
        unless: [{scope: /CLIENT_AUTH|TLS_SERVER/}, {at: '$TARGET', source: /^self$/}],
      },
    ]),
  },
  {
    id: 'py-old-tls',
    language,
    ...WEAKNESSES.oldTls,
    help: 'Use ssl.PROTOCOL_TLS_CLIENT or ssl.PROTOCOL_TLS_SERVER, with a minimum_version of TLSv1_2.',
    unsafe: 'context.minimum_version = ssl.TLSVersion.TLSv1',
    safe: 'context.minimum_version = ssl.TLSVersion.TLSv1_2',
    match: [
      {
        prefilter: [/PROTOCOL_(SSLv[23]|TLSv1|TLSv1_1)\b/],
        calls: ['ssl.{SSLContext,wrap_socket}'],
        when: [{at: ['protocol', 'ssl_version', 0], name: /^ssl\.PROTOCOL_(SSLv[23]|TLSv1|TLSv1_1)$/}],
      },
      {
        prefilter: [/TLSVersion\.(SSLv3|TLSv1|TLSv1_1)\b/],
        setting: 'minimum_version',
        when: [{at: '$VALUE', name: /^ssl\.TLSVersion\.(SSLv3|TLSv1|TLSv1_1)$/}],
        fix: {
          at: '$VALUE',
          find: /(?<=\.)(SSLv3|TLSv1|TLSv1_1)$/,
          put: 'TLSv1_2',
          unless: [{scope: /maximum_version/}],
        },
      },
    ],
  },
  {
    id: 'py-ssh-any-host',
    language,
    ...WEAKNESSES.hostKey,
    help: "Call load_system_host_keys and keep Paramiko's RejectPolicy.",
    unsafe: 'client.set_missing_host_key_policy(paramiko.AutoAddPolicy())',
    safe: 'client.set_missing_host_key_policy(paramiko.RejectPolicy())',
    match: [
      {
        prefilter: [/set_missing_host_key_policy/],
        calls: ['*.set_missing_host_key_policy'],
        when: [{at: 0, name: /\b(AutoAdd|Warning)Policy(\(\))?$/}],
      },
    ],
  },
  {
    id: 'py-weak-hash',
    language,
    ...WEAKNESSES.hash,
    help: 'Use SHA-256, and hashlib.scrypt or Argon2 for passwords. For a cache key, pass usedforsecurity=False.',
    unsafe: 'digest = hashlib.md5(contents)',
    safe: 'digest = hashlib.sha256(contents)',
    match: [
      {
        prefilter: [/hashlib/, /\b(md5|sha1)(\(| as )/],
        calls: ['hashlib.{md5,sha1}'],
        unless: [NOT_FOR_SECURITY],
        raise: BY_USE,
      },
      {
        prefilter: [/hashlib/],
        calls: ['hashlib.new'],
        when: [{at: 0, value: WEAK_HASH}],
        unless: [NOT_FOR_SECURITY],
        raise: BY_USE,
      },
      {calls: ['{Crypto,Cryptodome}.Hash.{MD2,MD4,MD5,SHA,SHA1}.new'], raise: BY_USE},
    ],
  },
  {
    id: 'py-weak-cipher',
    language,
    ...WEAKNESSES.cipher,
    help: 'Use AES in GCM mode or ChaCha20-Poly1305.',
    unsafe: 'from Crypto.Cipher import AES\ncipher = AES.new(key, AES.MODE_ECB)',
    safe: 'from Crypto.Cipher import AES\ncipher = AES.new(key, AES.MODE_GCM)',
    match: [
      {prefilter: [/Crypto(dome)?\.Cipher/], calls: ['{Crypto,Cryptodome}.Cipher.{DES,DES3,ARC2,ARC4,Blowfish}.new']},
      {prefilter: [/MODE_ECB/], calls: ['*.AES.new'], when: [{at: [1, 'mode'], name: /\.MODE_ECB$/}]},
      {
        prefilter: [/\b(TripleDES|ARC4|Blowfish|ECB)\(/, /cryptography/],
        calls: ['*.algorithms.{TripleDES,ARC4,Blowfish}', '*.modes.ECB'],
      },
    ],
  },
  {
    id: 'py-short-key',
    language,
    ...WEAKNESSES.key,
    help: 'Use 2048 bits or more, or an Ed25519 key.',
    unsafe: 'from Crypto.PublicKey import RSA\nkey = RSA.generate(1024)',
    safe: 'from Crypto.PublicKey import RSA\nkey = RSA.generate(2048)',
    match: [
      {
        prefilter: [/generate_private_key\(|RSA\.generate\(/],
        calls: ['*.rsa.generate_private_key', 'rsa.generate_private_key', '*.RSA.generate'],
        when: [{at: KEY_SIZE, value: SHORT_RSA_KEY}],
        fix: {at: KEY_SIZE, find: SHORT_RSA_KEY, put: '2048'},
      },
    ],
  },
  {
    id: 'py-predictable-secret',
    language,
    ...WEAKNESSES.random,
    help: 'Use the secrets module: token_urlsafe, choice or randbelow.',
    unsafe: 'password = "".join(random.choice(letters) for _ in range(16))',
    safe: 'password = "".join(secrets.choice(letters) for _ in range(16))',
  },
  {
    id: 'py-jwt-unverified',
    language,
    ...WEAKNESSES.jwt,
    severity: 'medium',
    help: 'Give jwt.decode the key and the algorithms. Read an unverified token only to choose the key that will verify it.',
    unsafe: 'claims = jwt.decode(token, options={"verify_signature": False})',
    safe: 'claims = jwt.decode(token, key, algorithms=["RS256"])',
    match: [
      {prefilter: [VERIFY_OFF, /jwt/], calls: ['{,jose.}jwt.decode'], when: VERIFY.when},
      {
        prefilter: [/["']verify_signature["']\s*:\s*False/],
        setting: 'verify_signature',
        when: [{at: '$VALUE', value: /^False$/}],
      },
    ],
  },
  {
    id: 'py-flask-debug',
    language,
    title: "Flask's debugger is turned on",
    description: 'Its error page shows source code and offers a Python console, guarded by a PIN at most.',
    cwe: 'CWE-489',
    severity: 'medium',
    help: 'Leave debug off in code, and use flask run --debug on your own machine.',
    unsafe: 'from flask import Flask\napp = Flask(__name__)\napp.run(debug=True)',
    safe: 'from flask import Flask\napp = Flask(__name__)\napp.run(debug=False)',
    match: [
      {
        prefilter: [/\bdebug\s*=\s*True/, /flask/i],
        calls: ['{flask.,}Flask().run'],
        when: [{at: 'debug', value: /^True$/}],
        raise: [{to: 'high', when: {at: 'host', value: /^(0\.0\.0\.0|::)$/}}],
        fix: {at: 'debug', find: /^True$/, put: 'False'},
      },
    ],
  },
  {
    id: 'py-world-writable',
    language,
    ...WEAKNESSES.writable,
    help: 'Use 0o600 or 0o644 for a file, and 0o700 or 0o755 for a folder or a program.',
    unsafe: 'os.chmod(path, 0o777)',
    safe: 'os.chmod(path, 0o755)',
    match: [
      {
        prefilter: [/chmod\(.*\b0o[0-7]{2}[2367]\b/],
        calls: ['*.chmod'],
        when: [{at: '*', source: /^0o[0-7]{2}[2367]$/}],
      },
    ],
  },
]
