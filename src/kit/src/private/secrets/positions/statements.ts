// SQL's ways to set a password, and the directives of servers' own configuration languages.
import type {Phrase} from './phrase.ts'
import {bareWordAt, NEXT_LINE, GAP, LINE_PREFIX, matching, afterColon, quotedAt, wordAt} from './value-syntax.ts'

/** The first word of a line, or of a string that a script writes to the file. */
export const LINE_START = String.raw`(?<=(?:^|\n|\\n|echo ["'])${LINE_PREFIX}[ \t]{0,40})`
/** The value is the last word, so this is no sentence. */
export const LAST_WORD = String.raw`(?=["']|\S{1,300}[ \t]{0,8}(?:[\r\n#]|$)|\S{1,300}(?:["']|\\n))`

const IN_STATEMENT = String.raw`(?<=\b(?:(?:CREATE|ALTER|REPLACE) (?:USER|ROLE)|GRANT|CONNECT TO) [^;]{1,300})`

export const STATEMENTS: readonly Phrase[] = [
  {
    keywords: ['IDENTIFIED '],
    lead: String.raw`(?=IDENTIFIED [BWV])(?:${IN_STATEMENT}|${LINE_START}|(?<=['"\x60] ))IDENTIFIED (?:(?:WITH|VIA) '?\w{1,40}'?${GAP})?BY${GAP}(?=\\?["'])`,
    value: quotedAt,
  },
  // Oracle needs no quotes.
  {
    keywords: ['IDENTIFIED BY'],
    lead: String.raw`IDENTIFIED BY (?!["'\\])${IN_STATEMENT}`,
    evidence: 'mixed',
  },
  {
    keywords: ['PASSWORD '],
    lead: String.raw`PASSWORD (?=(?:= ?)?[NE]?\\?["'])(?<=\b(?:WITH|ENCRYPTED|LOGIN|BY|(?:CREATE|ALTER) (?:USER|ROLE|LOGIN)\b[^;]{1,160})\sPASSWORD )(?<!WHERE[^;]{0,200})(?:= ?)?[NE]?`,
    value: quotedAt,
  },
  {
    keywords: ['PASSWORD='],
    lead: String.raw`(?<=\b(?:WITH|BY|SET|MASTER|SOURCE)[ _])PASSWORD=N?(?=\\?')`,
    value: quotedAt,
  },
  {keywords: ['SET PASSWORD'], lead: String.raw`SET PASSWORD (?:FOR \S{1,100} ?|TO )?(?:= ?)?`, value: quotedAt},
  {keywords: ['PASSWORD('], lead: String.raw`(?<=(?:= ?|USING ))PASSWORD\((?=\\?')`, value: quotedAt},
  {keywords: ['OPTIONS ('], lead: String.raw`OPTIONS \([^()]{0,200}?\bpassword `, value: quotedAt},
  {keywords: ['sp_addlogin '], lead: String.raw`sp_addlogin N?'\w{1,60}', ?N?`, value: quotedAt},
  {keywords: ['crypt('], lead: String.raw`crypt\((?='[^\r\n]{1,200}', ?gen_salt)`, value: quotedAt},
  {keywords: ['PRAGMA key', 'PRAGMA rekey'], lead: String.raw`PRAGMA (?:re)?key ?= ?`, value: quotedAt},

  // Redis
  {keywords: ['requirepass', 'masterauth'], lead: String.raw`(?:requirepass|masterauth)[ \t]{1,20}${LAST_WORD}`},
  {keywords: ['sentinel auth-pass'], lead: String.raw`sentinel auth-pass \S{1,80} `},
  {keywords: [' on >', ' on ~'], lead: String.raw`(?<=user \S{1,60}) on (?:[~&+]\S{1,60} ){0,8}>`},
  // HAProxy, keepalived, OpenLDAP, nslcd, Mosquitto, Apache, Squid and Dovecot
  {keywords: ['stats auth '], lead: 'stats auth ', value: afterColon(wordAt)},
  {keywords: ['insecure-password'], lead: 'insecure-password '},
  ...['auth_pass', 'rootpw', 'bindpw', 'remote_password', 'AuthLDAPBindPassword', 'cachemgr_passwd'].map((name) => ({
    keywords: [name],
    lead: String.raw`${LINE_START}${name}[ \t]{1,40}(?![=:])${LAST_WORD}`,
  })),
  {keywords: ['olcRootPW: '], lead: 'olcRootPW: '},
  {keywords: [':{PLAIN}'], lead: String.raw`:\{PLAIN\}`, value: matching(/\S{1,256}?(?=:\d{0,6}:|\s|$)/y)},
  // SNMP, network devices and VPNs
  {
    keywords: ['rocommunity', 'rwcommunity', 'snmp-server community'],
    lead: String.raw`(?:r[ow]community6?|snmp-server community) {1,20}`,
    evidence: 'mixed',
  },
  {
    keywords: ['pre-shared-key ', 'isakmp key', '-server key'],
    lead: String.raw`(?:pre-shared-key|isakmp key|(?<=tacacs|radius)-server key) (?:[07] )?`,
    evidence: 'mixed',
  },
  {
    keywords: ['secret 0 ', 'password 0 ', 'password 7 '],
    lead: String.raw`(?:password|secret) [07] ${LAST_WORD}`,
    evidence: 'mixed',
  },
  {keywords: ['e secret ', 'e password '], lead: String.raw`(?<=enabl)e \w{6,8} ${LAST_WORD}`, evidence: 'mixed'},
  {keywords: [': PSK ', ': EAP ', ': XAUTH '], lead: String.raw`: (?:PSK|EAP|XAUTH) `, value: quotedAt},
  {keywords: ['psk='], lead: `${LINE_START}psk=`},
  {keywords: ['wpa-psk '], lead: `${LINE_START}wpa-psk `},
  {
    keywords: ['<auth-user-pass>'],
    lead: String.raw`<auth-user-pass>${NEXT_LINE}\S{1,100}${NEXT_LINE}`,
    value: bareWordAt,
  },
  // BIND, fetchmail, debconf and Kickstart
  {keywords: ['secret "'], lead: String.raw`secret (?<=algorithm [\w.-]{1,40};[^;]{1,200})`, value: quotedAt},
  {
    keywords: [' password '],
    lead: String.raw` password (?<=\buser \S{1,80} (?:there )?with password )`,
    value: quotedAt,
  },
  {keywords: [' password '], lead: String.raw` password (?<=\w/[\w-]{0,40}pass[\w-]{0,20} password )`},
  {keywords: ['rootpw --plaintext'], lead: 'rootpw --plaintext '},
]
