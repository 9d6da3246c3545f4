// Where programs take a credential on their command line.
import type {Evidence} from './credential.ts'

/** Each list has spaces between its entries. */
export interface Program {
  readonly names: string
  /** How a command begins, where the name alone is too common a word to look for. */
  readonly keywords?: readonly string[]
  /** A word that must be among the arguments, where an option means something else without it. */
  readonly command?: string
  /** The credential is the next word, or follows `=`, `:` or a one-letter option in the same word. */
  readonly options?: string
  /** The credential follows these in the same word, and never in the next. */
  readonly prefixes?: string
  /** The option's value is a user, this separator and the credential. */
  readonly separator?: string
  /** The option's value is `NAME=credential`, and more of those may follow. */
  readonly isNamed?: true
  /** The place of the credential among the words that are no options: after `command`, or from the end if negative. */
  readonly operand?: number
  readonly evidence?: Evidence
}

const MYSQL =
  'mysql mysqldump mysqladmin mysqlimport mysqlcheck mysqlshow mysqlpump mysqlbinlog mysqlslap mysqlsh mysql_upgrade mariadb mariadb-dump mariadb-admin mariabackup xtrabackup'
const MONGO = 'mongo mongosh mongodump mongorestore mongoexport mongoimport mongostat mongotop mongofiles'
const JAVA_KEY_STORE = '-storepass -keypass -srcstorepass -deststorepass -srckeypass -destkeypass -new'
const AZURE =
  '--password --admin-password --client-secret --secret --account-key --sas-token --registry-password --docker-registry-server-password'

export const PROGRAMS: readonly Program[] = [
  // Transfers and remote logins
  {names: 'curl', options: '-u -U --user --proxy-user -E --cert', separator: ':'},
  {names: 'curl', options: '--oauth2-bearer --tlspassword --pass'},
  {names: 'wget aria2c', options: '--password --http-password --ftp-password --proxy-password --http-passwd'},
  {names: 'http https', keywords: ['http -', 'https -'], options: '-a --auth', separator: ':'},
  {names: 'lftp', options: '-u', separator: ','},
  {names: 'sshpass ncftp ncftpget ncftpput rdesktop evil-winrm', options: '-p'},
  {names: 'plink pscp psftp putty', options: '-pw'},
  {names: 'xfreerdp', prefixes: '/p:'},
  {names: 'smbclient rpcclient smbget', options: '-U --user', separator: '%'},
  {names: 'ipmitool', options: '-P'},
  {names: 'snmpwalk snmpget snmpset snmpbulkwalk', options: '-A -X -c', evidence: 'mixed'},
  {names: 'swaks', options: '-ap --auth-password'},
  {names: 'nmcli', options: 'password wifi-sec.psk 802-1x.password'},
  {names: 'wpa_passphrase', operand: 1, evidence: 'mixed'},
  {names: 'x11vnc', options: '-passwd -storepasswd'},

  // Databases, queues and directories
  {names: MYSQL, prefixes: '-p --password='},
  // A space makes the word a database's name, but a random one was meant as the password.
  {names: MYSQL, options: '-p --password', evidence: 'random'},
  {names: 'mysqladmin mariadb-admin', options: 'password'},
  {
    names: `${MONGO} cqlsh cypher-shell mydumper myloader couchbase-cli beeline rabbitmqadmin`,
    options: '-p --password',
  },
  {names: 'redis-cli valkey-cli keydb-cli redis-benchmark', options: '-a --pass auth AUTH'},
  {names: 'redis-server valkey-server', options: '--requirepass --masterauth'},
  {names: 'sqlcmd osql isql bcp tsql mssql-cli mosquitto_pub mosquitto_sub', options: '-P'},
  {names: 'clickhouse-client clickhouse influx', options: '--password -password --token'},
  {names: 'sqlplus expdp impdp sqlldr rman', operand: 0, separator: '/'},
  {names: 'etcdctl', options: '--user', separator: ':'},
  {names: 'rabbitmqctl', command: 'add_user change_password authenticate_user', operand: 1},
  {names: 'neo4j-admin', options: 'set-initial-password'},
  {names: 'ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldapmodrdn ldappasswd', options: '-w'},
  {names: 'ldappasswd slappasswd', options: '-s -a'},

  // Registries, clusters and clouds
  {
    names: 'docker podman buildah skopeo nerdctl helm oras crane cosign oc argocd',
    command: 'login',
    options: '-p --password --token',
  },
  {names: 'helm svn twine jfrog', options: '--password'},
  {names: 'twine', options: '-p'},
  {names: 'skopeo podman buildah', options: '--creds --src-creds --dest-creds', separator: ':'},
  {names: 'kubectl oc kubeadm', options: '--docker-password --password --token --certificate-key'},
  {names: 'kubectl oc', command: 'secret', options: '--from-literal', isNamed: true},
  {names: 'az', options: AZURE},
  {names: 'az cf', command: 'login', options: '-p'},
  {names: 'az', command: 'secret', options: '--value', evidence: 'mixed'},
  {names: 'aws', options: '--master-user-password --password --auth-token aws_secret_access_key aws_session_token'},
  {names: 'aws', options: '--secret-string', evidence: 'mixed'},
  {names: 'aws', command: 'SecureString', options: '--value', evidence: 'mixed'},
  {names: 'gcloud', options: '--password --root-password'},
  {names: 'gh', command: 'secret', options: '-b --body', evidence: 'mixed'},
  {names: 'vault', command: 'login unseal', operand: 0, evidence: 'random'},
  {names: 'vault', command: 'put', options: 'put', isNamed: true},
  {names: 'mc', command: 'alias', operand: 4},
  {names: 'nuget', command: 'push', options: '-k --api-key -ApiKey', evidence: 'mixed'},
  {names: 'nuget cargo', command: 'setApiKey setapikey login', operand: 0, evidence: 'random'},
  {names: 'pulumi', command: '--secret', operand: -1, evidence: 'mixed'},
  {names: 'consul nomad', options: '-token -encrypt', evidence: 'random'},
  {names: 'ngrok', options: 'authtoken add-authtoken', evidence: 'random'},

  // Keys, signatures and archives
  {names: 'openssl', prefixes: 'pass:'},
  {names: 'openssl', options: '-k -K -hmac', evidence: 'mixed'},
  {names: 'openssl', command: 'passwd', operand: -1, evidence: 'mixed'},
  {names: 'keytool jarsigner', options: JAVA_KEY_STORE},
  {names: 'apksigner bundletool', prefixes: 'pass: --ks-pass=pass: --key-pass=pass:'},
  {names: 'ssh-keygen', options: '-N -P'},
  {names: 'gpg gpg2', options: '--passphrase'},
  {names: 'signtool certutil', options: '/p -p'},
  {names: 'security', keywords: ['security create-', 'security unlock-'], options: '-p'},
  {names: 'security', keywords: ['security import'], options: '-P'},
  {names: 'security', keywords: ['security add-'], options: '-w'},
  {names: 'security', keywords: ['security set-key-'], options: '-k'},
  {names: 'altool notarytool', options: '-p --password'},
  {names: 'zip unzip', options: '-P --password'},
  {names: '7z 7za 7zr 7zz rar unrar', prefixes: '-p -hp'},

  // Accounts
  {
    names: 'htpasswd mosquitto_passwd',
    command: '-b -bc -cb -nb -bn -Bb -bB -Bbn -nbB -bnB -bBc -cbB -Bbc',
    operand: -1,
  },
  {names: 'net', keywords: ['net use', 'net.exe'], command: 'use', operand: -1, evidence: 'mixed'},
  {names: 'net', keywords: ['net use', 'net.exe'], command: 'user', operand: 1},
  {names: 'useradd usermod', keywords: ['useradd -', 'usermod -'], options: '-p --password', evidence: 'mixed'},
  {names: 'wmic netdom', prefixes: '/password: /passwordd:'},
  {names: 'cmdkey', prefixes: '/pass:'},
  {names: 'schtasks', options: '/rp /RP /p /P'},
  {names: 'psexec', options: '-p'},
  {names: 'Connect-VIServer connect-viserver', options: '-Password -password'},
  {names: 'ConvertTo-SecureString', operand: 0},
]
