import {HAS_UNSAFE_LOADER, PICKLES, YAML_LOADER as LOADER} from '../../../flow/models/python/formats.ts'
import type {CodeRule, SyntaxMatcher} from '../../rule.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'python'
const YAML_LOAD = {
  prefilter: [/\byaml\b/, /(\b|_)load(_all)?\s*(\(|as\b)/],
  calls: ['yaml.{load,load_all}'],
} satisfies SyntaxMatcher
const IS_CONSTANT = {at: 0, value: /^/}
/** Whoever names such a loader has chosen it, and it takes remote data to make that urgent. */
const CHOSEN = {unless: [IS_CONSTANT], raise: [{to: 'medium', when: {at: '$MATCH'}}]} as const
/** Where the same function parses a document, the document's source decides whether this is urgent. */
const UNLESS_PARSED_HERE = [{to: 'medium', when: {scope: /\b(parse|parseString|fromstring|XML|feed)\(/}}] as const
const UNPACKS = {at: '*', source: /^\*/}

export const PYTHON_LOADING: readonly CodeRule[] = [
  {
    id: 'py-yaml-load',
    language,
    ...WEAKNESSES.objects,
    title: 'YAML is loaded with a loader that can run code',
    description:
      'A tag such as !!python/object/apply makes PyYAML call any function. Without a Loader, PyYAML before 5.4 does that too, and PyYAML 6 raises a TypeError.',
    severity: 'high',
    flow: {weakness: 'deserialization', remote: 'critical'},
    help: 'Use yaml.safe_load, which reads plain data only.',
    unsafe: 'import yaml\nsettings = yaml.load(stream)',
    safe: 'import yaml\nsettings = yaml.safe_load(stream)',
    match: [
      {
        ...YAML_LOAD,
        unless: [{at: LOADER}, UNPACKS],
        // A bare `load` has no fix, since `safe_load` would need an import as well.
        fix: {at: '$CALLEE', find: /(?<=\.\s*)load(?=(_all)?$)/, put: 'safe_load'},
      },
      {
        ...YAML_LOAD,
        ...CHOSEN,
        when: [HAS_UNSAFE_LOADER],
        // Whoever wrote `UnsafeLoader` needs Python tags, and the safe loader would break on them.
        fix: {at: LOADER, find: /(?<=^\w+\.C?)Loader$/, put: 'SafeLoader'},
      },
      {prefilter: [/\bunsafe_load/], calls: ['yaml.unsafe_load{,_all}'], ...CHOSEN},
      {
        prefilter: [/["']unsafe["']/, /ruamel/],
        calls: ['ruamel.yaml.YAML'],
        when: [{at: 'typ', value: /^unsafe$/}],
        raise: CHOSEN.raise,
      },
    ],
  },
  {
    id: 'py-yaml-full-load',
    language,
    ...WEAKNESSES.objects,
    title: 'YAML is loaded with the full loader',
    description: 'The full loader resolves Python names, and before PyYAML 5.4 a document could run code through it.',
    severity: 'low',
    flow: undefined,
    help: 'Use yaml.safe_load unless the documents hold Python tags.',
    unsafe: 'settings = yaml.load(stream, Loader=yaml.FullLoader)',
    safe: 'settings = yaml.load(stream, Loader=yaml.SafeLoader)',
    match: [
      {...YAML_LOAD, when: [{at: LOADER, name: /^yaml\.C?FullLoader$/}]},
      {prefilter: [/\bfull_load/], calls: ['yaml.full_load{,_all}']},
    ],
  },
  {
    id: 'py-pickle',
    language,
    ...WEAKNESSES.objects,
    title: 'A pickle is loaded',
    description:
      "A pickle names the functions that rebuild it, so loading one is as good as running it. That is fine for a program's own cache, and critical when it comes from a request.",
    severity: 'medium',
    help: 'Use JSON for data that others can write, or check an HMAC before loading.',
    unsafe: 'cart = pickle.loads(blob)',
    safe: 'cart = json.loads(blob)',
    // A stream is never constant, and neither is what an object keeps, even where its origin is not known.
    match: [
      {calls: [`${PICKLES}.load`]},
      {
        calls: [`${PICKLES}.loads`],
        when: [{scope: /\bself\.\w/}],
        unless: [IS_CONSTANT, {at: 0, name: /\.dumps\(\)$/}],
      },
    ],
  },
  {
    id: 'py-model-pickle',
    language,
    ...WEAKNESSES.objects,
    title: 'A model or array file is allowed to hold pickles',
    description: 'With this option the file can run code as it loads, and such files are often downloaded.',
    flow: undefined,
    help: 'Pass weights_only=True to torch.load and leave allow_pickle off, or use safetensors.',
    unsafe: 'torch.load(path, weights_only=False)',
    safe: 'torch.load(path, weights_only=True)',
    match: [
      {
        prefilter: [/\bweights_only\s*=\s*False/],
        calls: ['torch.load'],
        when: [{at: 'weights_only', value: /^False$/}],
      },
      {
        prefilter: [/\ballow_pickle\s*=\s*True/],
        calls: ['{numpy,np}.load'],
        when: [{at: 'allow_pickle', value: /^True$/}],
      },
    ],
  },
  {
    id: 'py-xxe',
    language,
    ...WEAKNESSES.xxe,
    help: 'Pass resolve_entities=False, or use defusedxml.',
    unsafe: 'from lxml import etree\nparser = etree.XMLParser(resolve_entities=True)',
    safe: 'from lxml import etree\nparser = etree.XMLParser(resolve_entities=False)',
    match: [
      {
        prefilter: [/\bresolve_entities\s*=\s*True/],
        calls: ['*.{XMLParser,XMLPullParser,iterparse}'],
        when: [{at: 'resolve_entities', value: /^True$/}],
        raise: UNLESS_PARSED_HERE,
        fix: {at: 'resolve_entities', find: /^True$/, put: 'False'},
      },
      {
        prefilter: [/feature_external_ges/],
        calls: ['*.setFeature'],
        when: [
          {at: 0, source: /feature_external_ges$/},
          {at: 1, value: /^(True|1)$/},
        ],
        raise: UNLESS_PARSED_HERE,
        fix: {at: 1, find: /^True$/, put: 'False'},
      },
    ],
  },
  {
    id: 'py-tar-extract',
    language,
    title: 'A tar archive is extracted without a filter',
    description: 'Before Python 3.14, a member named ../x, or a link, is written outside the folder.',
    cwe: 'CWE-22',
    severity: 'medium',
    help: 'Pass filter="data", which Python has had since 3.12 and in security updates back to 3.8.',
    unsafe: 'with tarfile.open(path) as archive:\n    archive.extractall(folder)',
    safe: 'with tarfile.open(path) as archive:\n    archive.extractall(folder, filter="data")',
    match: [
      {
        prefilter: [/\.extractall\(/, /tarfile/],
        calls: ['tarfile.{open,TarFile,TarFile.open}().extractall'],
        unless: [{at: [1, 'filter', 'members']}, UNPACKS, {scope: /extraction_filter/}],
      },
      {
        prefilter: [/\.extract\(/, /tarfile/],
        calls: ['tarfile.{open,TarFile,TarFile.open}().extract'],
        // Code that takes members one by one often does so to check or rename them.
        unless: [
          {at: 'filter'},
          IS_CONSTANT,
          UNPACKS,
          {scope: /_filter\b|\b(commonp\w+|is_relative_to|realpath|abspath|basename|resolve)\(|['"]\.\./},
        ],
      },
    ],
  },
  {
    id: 'py-temp-name',
    language,
    title: 'tempfile.mktemp names a file without creating it',
    description: 'Another user can put a link at that name before the program opens it.',
    cwe: 'CWE-377',
    severity: 'low',
    help: 'Use tempfile.NamedTemporaryFile or tempfile.mkstemp.',
    unsafe: 'path = tempfile.mktemp()',
    safe: 'handle, path = tempfile.mkstemp()',
    match: [{prefilter: [/\bmktemp\b/], calls: ['tempfile.mktemp']}],
  },
]
