import type {CodeRule} from '../../rule.ts'
import {HIGH_FOR_PASSWORDS, SHORT_RSA_KEY} from '../shapes.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'java'

export const JAVA_PROTECTION: readonly CodeRule[] = [
  {
    id: 'java-trust-any-certificate',
    language,
    ...WEAKNESSES.tls,
    help: 'Use the default trust manager. For a private authority, load its certificate into a KeyStore for TrustManagerFactory.',
    unsafe:
      'class Trust implements X509TrustManager {\n  public void checkServerTrusted(X509Certificate[] chain, String type) {}\n}',
    safe: 'class Trust implements X509TrustManager {\n  public void checkServerTrusted(X509Certificate[] chain, String type) { system.checkServerTrusted(chain, type); }\n}',
    match: [
      {
        prefilter: [/checkServerTrusted/],
        node: {
          kind: 'method_declaration',
          all: [
            {has: {field: 'name', regex: '^checkServerTrusted$'}},
            {has: {field: 'body', kind: 'block', not: {has: {regex: '^[a-zA-Z]', not: {kind: 'return_statement'}}}}},
          ],
        },
      },
    ],
  },
  {
    id: 'java-trust-any-hostname',
    language,
    title: "A certificate's host name is not checked",
    description: 'A valid certificate for any other site is accepted, and anyone can get one of those.',
    cwe: 'CWE-297',
    severity: 'high',
    help: 'Leave the default verifier in place.',
    unsafe: 'connection.setHostnameVerifier((host, session) -> true);',
    safe: 'connection.setHostnameVerifier(HttpsURLConnection.getDefaultHostnameVerifier());',
    match: [
      {
        prefilter: [/[hH]ostnameVerifier\(/],
        calls: ['*.{setHostnameVerifier,setDefaultHostnameVerifier,setSSLHostnameVerifier,hostnameVerifier}'],
        when: [
          {
            at: 0,
            source: /->\s*true$|\)\s*(->\s*)?\{\s*return true;\s*\}|NoopHostnameVerifier|ALLOW_ALL_HOSTNAME_VERIFIER/,
          },
        ],
      },
    ],
  },
  {
    id: 'java-weak-hash',
    language,
    ...WEAKNESSES.hash,
    help: 'Use SHA-256, and Argon2, bcrypt or PBKDF2 for passwords.',
    unsafe: 'MessageDigest.getInstance("MD5");',
    safe: 'MessageDigest.getInstance("SHA-256");',
    match: [
      {
        calls: ['*.MessageDigest.getInstance'],
        when: [{at: 0, value: /^(md[245]|sha(-?1)?)$/i}],
        raise: [{to: 'high', when: {scope: /\.(update|digest)\(\w*passw(or)?d/i}}],
      },
      {
        calls: ['*.DigestUtils.{md2,md5,sha,sha1}{,Hex}', '*.DigestUtils.md5Digest{,AsHex}', '*.Hashing.{md5,sha1}'],
        raise: HIGH_FOR_PASSWORDS,
      },
    ],
  },
  {
    id: 'java-weak-cipher',
    language,
    ...WEAKNESSES.cipher,
    help: 'Use "AES/GCM/NoPadding". A bare "AES" means ECB.',
    unsafe: 'Cipher.getInstance("AES");',
    safe: 'Cipher.getInstance("AES/GCM/NoPadding");',
    match: [
      {
        calls: ['*.Cipher.getInstance'],
        when: [{at: 0, value: /^(DES|TripleDES|RC[24]|ARCFOUR|Blowfish)|^AES($|\/ECB)/i}],
      },
      {
        calls: ['*.KeyGenerator.getInstance'],
        when: [{at: 0, value: /^(DES|TripleDES|RC[24]|ARCFOUR|Blowfish)/i}],
        unless: [{scope: /Cipher\.getInstance\("/}],
      },
    ],
  },
  {
    id: 'java-short-key',
    language,
    ...WEAKNESSES.key,
    help: 'Use 2048 bits or more, or an Ed25519 key.',
    unsafe: 'KeyPairGenerator.getInstance("RSA").initialize(1024);',
    safe: 'KeyPairGenerator.getInstance("RSA").initialize(2048);',
    match: [
      {
        prefilter: [/KeyPairGenerator\.getInstance\("RSA"/],
        calls: ['*.KeyPairGenerator.getInstance().initialize'],
        when: [{at: 0, value: SHORT_RSA_KEY}],
        fix: {at: 0, find: SHORT_RSA_KEY, put: '2048'},
      },
    ],
  },
  {
    id: 'java-predictable-secret',
    language,
    ...WEAKNESSES.random,
    help: 'Use SecureRandom.',
    unsafe: 'int otp = new Random().nextInt(1000000);',
    safe: 'int otp = new SecureRandom().nextInt(1000000);',
  },
]
