// Which imports belong to a package, since few ecosystems call the two by one name.
import {canonicalName} from '@terminal221b/kit/dependencies'
import type {Language} from '../../code/languages.ts'
import type {Package} from '../advisories.ts'

export interface ModuleNames {
  readonly language: Language
  /** A file that imports the package holds one of these, in some case. */
  readonly words: readonly string[]
  owns(module: string): boolean
  /** What was looked for. Absent where finding nothing would mean nothing. */
  readonly sought?: readonly string[]
}

/** The well-known distributions whose modules cannot be told from their names. */
const PYTHON_MODULES = `
  apache-airflow:airflow attrs:attr,attrs beautifulsoup4:bs4 biopython:Bio django-cors-headers:corsheaders
  django-filter:django_filters djangorestframework:rest_framework djangorestframework-simplejwt:rest_framework_simplejwt
  dnspython:dns gitpython:git grpcio:grpc kafka-python:kafka mysql-connector-python:mysql.connector mysqlclient:MySQLdb
  opencv-contrib-python:cv2 opencv-python:cv2 opencv-python-headless:cv2 pdfminer-six:pdfminer pillow:PIL
  protobuf:google.protobuf pycrypto:Crypto pycryptodome:Crypto pycryptodomex:Cryptodome pymongo:pymongo,bson,gridfs
  pymupdf:pymupdf,fitz scikit-image:skimage scikit-learn:sklearn setuptools:setuptools,pkg_resources
  tensorflow-cpu:tensorflow tensorflow-gpu:tensorflow websocket-client:websocket ansible-core:ansible
  argon2-cffi:argon2 mlflow-skinny:mlflow paho-mqtt:paho pysaml2:saml2 python3-saml:onelogin
`

function pythonModules(name: string): string[] {
  const own = canonicalName('PyPI', name)
  const known = PYTHON_MODULES.split(/\s+/).find((row) => row.startsWith(`${own}:`))
  if (known) return known.slice(own.length + 1).split(',')
  const bare = own.replace(/^(python3?-|py-?|django-)(?=.{3})|-(python|py|binary)$/g, '')
  return [...new Set([own, bare].flatMap((each) => [each.replaceAll('-', '_'), each.replaceAll('-', '.')]))]
}

function under(language: Language, sought: readonly string[], separator: string): ModuleNames {
  const folded = (text: string): string => (language === 'python' ? text.toLowerCase() : text) + separator
  return {
    language,
    sought,
    words: sought.map((name) => name.split(separator === '.' ? '.' : '\0')[0] ?? ''),
    owns: (module) => sought.some((name) => folded(module).startsWith(folded(name))),
  }
}

/** An artifact does not say what packages it holds, so only an import that has its group's start and its last word counts. */
function javaNames(name: string): ModuleNames {
  const [group = '', artifact = ''] = name.split(':')
  const last =
    artifact
      .replace(/-(all|api|java|jdk\w+)$/, '')
      .split('-')
      .at(-1) ?? ''
  const start = group.includes('.') ? group.split('.').slice(0, 2) : group.split('-')
  const owns = (module: string): boolean => {
    const parts = module.split('.')
    return [...start, last].every((word) => parts.includes(word))
  }
  return {language: 'java', words: [last], owns}
}

/** `importedAs` is what the lock file tells of the names, and `others` are its other modules. */
export function moduleNamesOf(
  {name, ecosystem}: Package,
  importedAs: readonly string[] = [name],
  others: readonly string[] = [],
): ModuleNames | undefined {
  const distinct = [...new Set(importedAs)]
  switch (ecosystem) {
    case 'npm':
      return under('javascript', distinct, '/')
    case 'PyPI':
      return under('python', pythonModules(name), '.')
    case 'crates.io':
      return under(
        'rust',
        distinct.map((each) => each.replaceAll('-', '_')),
        '.',
      )
    case 'Go': {
      // A folder of a module may be a module of its own, as each major version is.
      const nested = under(
        'go',
        others.filter((other) => other.startsWith(`${name}/`)),
        '/',
      )
      const own = under('go', [name], '/')
      return {...own, owns: (module) => own.owns(module) && !nested.owns(module)}
    }
    case 'Maven':
      return javaNames(name)
    default:
      return undefined
  }
}
