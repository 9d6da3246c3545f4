// Structures that give an entry's name in one place and its value in another.
import type {Phrase} from './phrase.ts'
import {bareWordAt, GAP, matching, NEXT_LINE, quotedAt} from './value-syntax.ts'

/** Most entries are passed over here, before their name is taken apart. */
const NAME = String.raw`(?=[\w.:/-]{0,100}?(?:key|token|secret|pass|pw|credential|auth))(?<name>[\w.:/-]{2,120})`
const SPACE = `${GAP}?`
const Q = String.raw`(?:\\?["'])`
const ATTRIBUTES = String.raw`(?:${GAP}[\w:]{1,40}="[^"\r\n]{0,80}"){0,3}`
const ELEMENT_TEXT = matching(/(?<=CDATA\[)\S{1,1024}?(?=\]\]>)|(?!<[\w:!]{1,40}[>\s/[])\S{1,1024}?(?=\s{0,80}<\/)/y)
const OPENS_TEXT = String.raw`>${SPACE}(?:<!\[CDATA\[)?`
/** The rest of a block's own lines, with the blocks nested in it. */
const IN_BLOCK = String.raw`(?:[^{}"]|"[^"\r\n]{0,300}"|\{[^{}]{0,400}\}){0,400}?`

export const ENTRIES: readonly Phrase[] = [
  // Android's resources and manifest, Spring, Ant, .NET, Tomcat and Java's XML properties
  {
    keywords: ['name="', "name='", 'key="', "key='"],
    lead: String.raw`(?:name|key)=["']${NAME}["']${ATTRIBUTES}${GAP}(?:android:)?(?:default)?value=`,
    value: quotedAt,
  },
  {
    keywords: ['value="'],
    lead: String.raw`value=(?="[^"\r\n]{6,300}"${GAP}(?:android:)?(?:name|key)="${NAME}")`,
    value: quotedAt,
  },
  {
    keywords: ['name="', 'key="'],
    lead: String.raw`(?:name|key)="${NAME}"${ATTRIBUTES}(?:>${SPACE}<value)?${OPENS_TEXT}`,
    value: ELEMENT_TEXT,
  },
  // Property lists, and Hadoop's and JBoss's properties
  {
    keywords: ['</key>', '</name>'],
    lead: String.raw`(?<=<(?:key|name)>${NAME})</(?:key|name)>${SPACE}<(?:string|value|data)${OPENS_TEXT}`,
    value: ELEMENT_TEXT,
  },
  // Maven, and any other element that is named for a secret
  {
    keywords: ['password>', 'passphrase>', 'storepass>', 'keypass>'],
    lead: String.raw`(?<=<[\w.:-]{0,40})(?:password|passphrase|storepass|keypass)${OPENS_TEXT}`,
    value: ELEMENT_TEXT,
    evidence: 'mixed',
  },
  // Windows' answer files and wireless profiles, and FileZilla's sites
  {keywords: ['password>'], lead: String.raw`(?<=<\w{0,40})password>${SPACE}<value>`, value: ELEMENT_TEXT},
  {keywords: ['<Pass encoding'], lead: '<Pass encoding="base64">', value: ELEMENT_TEXT},
  {keywords: ['<keyMaterial>'], lead: '<keyMaterial>', value: ELEMENT_TEXT},

  // Spring Security's mark for a password that is not hashed
  {keywords: ['{noop}'], lead: String.raw`\{noop\}`, value: bareWordAt},

  // Gradle
  {keywords: ['storePassword', 'keyPassword'], lead: String.raw`(?:store|key)Password(?: ?= ?|[ (])`, value: quotedAt},
  {keywords: ['password '], lead: String.raw`password (?=["'])(?<=credentials ?\{[^{}]{1,300})`, value: quotedAt},
  {
    keywords: ['buildConfigField', 'resValue'],
    lead: String.raw`\w{8,16}[ (]${SPACE}["']String["'],${SPACE}["']${NAME}["'],${SPACE}(?:["'](?=\\?"))?`,
    value: quotedAt,
  },

  // Terraform and Packer, Bicep, CloudFormation and Azure's templates
  {keywords: ['variable '], lead: String.raw`variable "?${NAME}"? ?\{${IN_BLOCK}\bdefault {0,40}= ?`, value: quotedAt},
  {
    keywords: ['variable "'],
    lead: String.raw`variable "[\w-]{1,80}" ?\{(?=${IN_BLOCK}\bsensitive {0,40}= ?true)${IN_BLOCK}\bdefault {0,40}= ?`,
    value: quotedAt,
    evidence: 'mixed',
  },
  {keywords: [" string = '"], lead: String.raw`(?<=param ${NAME}) string = `, value: quotedAt},
  {
    keywords: ['Default: '],
    lead: String.raw`(?=Default: \S{6})(?<=  )(?<=\s${NAME}:(?:${NEXT_LINE}(?:Type|NoEcho|Description|M\w{2}Length|required): [^\r\n]{0,200}\S){0,5}${NEXT_LINE})Default: `,
  },
  {
    keywords: ['"defaultValue"', '"Default"', '"value"'],
    lead: String.raw`(?<="${NAME}" ?: ?\{[^{}]{0,200})"(?:default|value|defaultValue)" ?: ?`,
    value: quotedAt,
  },

  // Commands and directives that set a variable
  {
    keywords: [
      'SetEnv ',
      'setx ',
      'set -x ',
      'set -gx ',
      'fastcgi_param ',
      'uwsgi_param ',
      'config set ',
      'secrets set ',
      'configure set ',
      'git config ',
    ],
    lead: String.raw`(?:set(?:env|x| -g?x)|\w{5,7}_param|\w{6,9} set|git config)(?: --?[a-z]{1,12}){0,2} {1,20}["']?${NAME}["']?[ \t]{1,40}`,
  },
  {keywords: ['http-basic.'], lead: String.raw`(?<=config[^\r\n]{1,40})http-basic\.\S{1,100} \S{1,100} `},
  {
    keywords: ['bundle config '],
    lead: String.raw`bundle config (?:set )?(?:--\w{1,10} )?[\w:/-]{1,60}\.\S{1,100} [\w.@%-]{1,80}:(?!//)`,
    value: bareWordAt,
  },

  // Kustomize
  {
    keywords: ['literals:'],
    lead: String.raw`literals:(?<=secretGenerator:(?:(?!configMapGenerator)[^]){1,600})(?:${NEXT_LINE}- \w{0,40}(?:user|name|host|port)=\S{0,200}){0,4}${NEXT_LINE}- [\w.-]{1,80}=`,
    evidence: 'mixed',
  },

  // Lists of names and values: ECS, Postman, CloudFormation's parameters, Helm's `set` and a pod's `env`
  {
    keywords: ['value":', 'value\\":', 'value = "', 'value: "', "value: '"],
    lead: String.raw`(?<=(?:name|key)${Q}?\s{0,8}[:=] ?${Q}?${NAME}${Q},?${SPACE}${Q}?(?:Parameter)?)value${Q}? {0,8}[:=] ?`,
    value: quotedAt,
  },
]
