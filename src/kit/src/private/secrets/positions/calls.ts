// Where functions of the common languages and libraries take a credential.
import {type Detector, matchAt} from '../rule.ts'
import {argumentsAt} from './call-arguments.ts'
import {credential, type Evidence} from './credential.ts'
import {ARGUMENT} from './rules.ts'

/**
 * The ends of the functions' names in any letter case, the places of the credential among the arguments, and what it
 * must show. A name is followed by a parenthesis, unless it ends in a bracket of its own or in `_` for a space.
 * Where two libraries differ only in a name's case and in the order of its arguments, the case must be the same.
 */
type Call = readonly [names: string, places: readonly number[], evidence: Evidence, spelling?: 'same case']

const CALLS: readonly Call[] = [
  // A user and a password
  ['login log_in signIn sign_in authenticate .auth loginAsync', [1], 'mixed'],
  ['WithEmailAndPassword', [1, 2], 'mixed'],
  ['auth=( auth=[ auth=>[ credentials=(', [1], 'anything'],
  [
    'BasicAuth DigestAuth ProxyAuth NtlmAuth basic_auth basic_auth_ digest_auth auth.basic Credentials.basic',
    [1],
    'anything',
  ],
  [
    'BasicAuthenticator BasicAuthentication BasicAuthenticationInterceptor AuthTokens.basic HttpAuthenticationFeature.basic',
    [1],
    'anything',
  ],
  [
    'NetworkCredential PasswordAuthentication PasswordCredentials PlainCredentials PasswordAuthenticationToken',
    [1],
    'anything',
  ],
  [
    'PlainTextAuthProvider PasswordAuthenticator UserPassword username_pw_set withCredentials setCredentials',
    [1],
    'mixed',
  ],
  [
    'setAuthentication DefaultAuthenticator simple_bind simple_bind_s ldap.bind client.bind conn.bind connection.bind LoginAuth CRAMMD5Auth Credentials::new',
    [1],
    'mixed',
  ],
  [
    'PlainAuth DirectoryEntry ldap_bind ftp_login imap_open ssh2_auth_password createCredential createScramSha256Credential',
    [2],
    'anything',
  ],
  ['add_password create_superuser create_user', [2, 3], 'mixed'],
  [
    'ssh.Password .password set_password make_password password_hash hashpw bcrypt.hash bcrypt.hashSync GenerateFromPassword',
    [0],
    'mixed',
  ],
  ['redis.auth jedis.auth client.auth', [0], 'mixed'],
  ['WiFi.begin', [1], 'anything'],

  [
    'FTP FTP_TLS Net::FTP.open Net::FTP.new ssh.connect client.connect ConnectionInfo SftpClient SshClient',
    [2, 3],
    'mixed',
  ],
  ['changeUserPassword PasswordCredentialsProvider', [1], 'mixed'],

  // Any client may take a login, and much else.
  ['SMTP connect Connection Client Github Jira Jenkins xhr.open', [1, 2, 3, 4], 'random'],

  // Databases
  [
    'getConnection mysqli mysqli_connect mysql_connect mysql_pconnect Sequelize DriverManagerDataSource',
    [2],
    'anything',
  ],
  ['PDO odbc_connect db2_connect DBI->connect Sql.newInstance real_connect', [2], 'anything'],
  ['mysql_real_connect', [3], 'anything'],
  ['oci_connect oci_pconnect Oracle.connect', [1], 'anything'],
  ['MySQLdb.connect pymysql.connect pymssql.connect', [2], 'anything'],

  // Clouds and services
  [
    'AWSCredentials AwsBasicCredentials.create NewStaticCredentials NewStaticCredentialsProvider NewStaticV4 Aws::Credentials.new',
    [1],
    'mixed',
  ],
  ['SharedKeyCredential NamedKeyCredential OAuthHandler OAuth1 Twilio.init TwilioClient.Init', [1, 3], 'random'],
  ['ClientSecretCredential', [2], 'mixed'],
  ['AzureKeyCredential ApiKeyCredential', [0], 'mixed'],

  // Tokens
  [
    'jwt.sign jwt.verify jwt.encode jwt.decode jwt.encode_ jwt.decode_ JWT::encode JWT::decode jsonwebtoken.sign jsonwebtoken.verify jwtVerify jws.sign',
    [1],
    'anything',
  ],
  [
    'SignedString HMAC256 HMAC384 HMAC512 hmacShaKeyFor setSigningKey SymmetricSecurityKey MACSigner MACVerifier from_secret InMemory::plainText',
    [0],
    'anything',
  ],
  ['signWith jwtauth.New', [1], 'anything'],
  [').sign', [0], 'random'],
  ['sign', [1], 'random'],

  // HMAC and cipher keys
  [
    'createHmac createCipher createDecipher createCipheriv createDecipheriv ::HMAC.digest HMAC.hexdigest HMAC.base64digest',
    [1],
    'anything',
  ],
  ['hmac.new hmac.digest HMACSHA1 HMACSHA256 HMACSHA384 HMACSHA512', [0], 'anything', 'same case'],
  ['hmac.New HmacSHA1 HmacSHA256 HmacSHA512 HmacMD5', [1], 'anything', 'same case'],
  ['AES.encrypt AES.decrypt DES.encrypt DES.decrypt importKey HmacUtils', [1], 'mixed'],
  ['hash_hmac openssl_encrypt openssl_decrypt', [2], 'anything'],
  [
    'SecretKeySpec PBEKeySpec DESKeySpec DESedeKeySpec AES.new DES.new DES3.new Fernet algorithms.AES AESGCM NewCipher new_from_slice createSecretKey Rfc2898DeriveBytes',
    [0],
    'anything',
  ],
  ['pbkdf2 pbkdf2Sync scryptSync', [0], 'mixed'],
  ['keyStore.load ks.load X509Certificate2 loadKeyMaterial PKCS12.new', [1], 'mixed'],

  // Cookies and sessions
  [
    'cookieParser NewCookieStore cookie.NewStore securecookie.New csrf.Protect URLSafeSerializer URLSafeTimedSerializer TimestampSigner MessageVerifier.new MessageEncryptor.new',
    [0],
    'anything',
  ],
  ['.keys=[', [0, 1], 'random'],
]

/** Names that are whole, or a word of a longer one. */
const NAME_START = /(?<![A-Za-z])|(?<=[a-z])[A-Z]|(?<=[A-Z])[A-Z][a-z]|\W/y
/** Most calls end before any quote. */
const HAS_STRING = /(?![^"'`()]{0,300}\))/y
/** A named argument is a credential only if its name allows it, wherever it stands. */
const SECRET_LABEL = /pass|pwd|secret|key$|^k$/i
/** What stands in a credential's place when a function has the same name, or other parameters. */
const OTHER_ARGUMENT =
  /^(?:[HRE]S\d{3}|(?:hmac)?(?:aes|sha|md|utf|base|latin|pkcs)-?\d{1,3}(?:[/-][\w/-]{1,20})?|[\w.+-]{1,40}@[a-z\d.-]{1,40}\.[a-z]{2,8}|[\d.]{7,15}(?::\d{1,5})?|\/[a-z][\w/.:-]*)$/i

function keywordsOf(name: string): string[] {
  if (name.endsWith('_')) return [`${name.slice(0, -1)} `]
  if (!/[([]$/.test(name)) return [`${name}(`]
  return [name, name.replace(/=>?/, ' $& '), name.replace(/=>?/, "' $& "), name.replace(/=>?/, ': ')]
}

function callDetector(keyword: string, [, places, evidence, spelling]: Call): Detector {
  return {
    keywords: [keyword],
    detect(text, at, options) {
      const from = at + keyword.length
      if (text[from - 1] !== keyword.at(-1) || !matchAt(NAME_START, text, at)) return undefined
      if (spelling && !text.startsWith(keyword, at)) return undefined
      const given = matchAt(HAS_STRING, text, from) ? argumentsAt(text, from) : []
      return given.flatMap((each, place) => {
        const isInPlace = each?.label ? SECRET_LABEL.test(each.label) : places.includes(place)
        if (!each || !isInPlace || OTHER_ARGUMENT.test(each.text)) return []
        const found = credential(text, each, {rule: ARGUMENT, evidence}, options)
        return found ? {...found, end: each.end} : []
      })
    },
  }
}

export function callDetectors(): Detector[] {
  return CALLS.flatMap((call) =>
    call[0]
      .split(' ')
      .flatMap(keywordsOf)
      .map((keyword) => callDetector(keyword, call)),
  )
}
