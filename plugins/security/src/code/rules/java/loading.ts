import type {CodeRule} from '../../rule.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'java'
const DEFAULT_PARSERS = [
  '*.DocumentBuilderFactory.newInstance().newDocumentBuilder().parse',
  '*.SAXParserFactory.newInstance().newSAXParser().parse',
  '*.XMLInputFactory.{newInstance,newFactory}().createXML{Stream,Event}Reader',
]
const CONFIGURES = /\.set(Feature|Attribute|Property|EntityResolver)\(/

export const JAVA_LOADING: readonly CodeRule[] = [
  {
    id: 'java-path-traversal',
    language,
    ...WEAKNESSES.path,
    help: 'Normalize the path and check that it starts with the folder.',
    unsafe: 'new FileInputStream("docs/" + request.getParameter("name"));',
    safe: 'new FileInputStream(DOCUMENTS.get(request.getParameter("name")));',
  },
  {
    id: 'java-path-probe',
    language,
    ...WEAKNESSES.path,
    title: 'Request data chooses a file to ask about',
    description:
      'With ../ a visitor learns which files exist anywhere on the machine, or makes a folder there. The same path is often read or written next.',
    severity: 'low',
    flow: {weakness: 'path', remote: 'low', archive: 'low'},
    help: 'Confine the path to its folder before the first use of it.',
    unsafe: 'new File("docs", request.getParameter("name")).exists();',
    safe: 'new File("docs", FilenameUtils.getName(request.getParameter("name"))).exists();',
  },
  {
    id: 'java-unsafe-deserialization',
    language,
    ...WEAKNESSES.objects,
    description:
      'The stream chooses which classes are built, and common libraries hold chains of them that run code. The finding is critical when the stream comes from a request.',
    severity: 'medium',
    help: 'Use a data format such as JSON, or allow only known classes with setObjectInputFilter.',
    unsafe: 'Object cart = new ObjectInputStream(input).readObject();',
    safe: 'Cart cart = mapper.readValue(input, Cart.class);',
    match: [
      {
        prefilter: [/new [\w.]*(ObjectInputStream|XMLDecoder)\(/],
        calls: ['*.{ObjectInputStream,XMLDecoder}().readObject'],
        unless: [{scope: /setObjectInputFilter\(|resolveClass\(|void readObject\(/}],
      },
      {
        prefilter: [/\.enableDefaultTyping\(/],
        calls: ['*.enableDefaultTyping'],
        unless: [{at: '$RECEIVER', name: /SecurityJackson2Modules$/}],
      },
      {calls: ['*.activateDefaultTyping'], when: [{at: 0, name: /LaissezFaire/}]},
    ],
  },
  {
    id: 'java-yaml-load',
    language,
    ...WEAKNESSES.objects,
    title: 'SnakeYAML loads request data with no SafeConstructor',
    description: 'Before SnakeYAML 2.0, a tag in the document builds any class on the class path, which can run code.',
    severity: 'high',
    flow: {weakness: 'deserialization', remote: 'high'},
    help: 'Give Yaml a SafeConstructor.',
    unsafe: 'new Yaml().load(request.getInputStream());',
    safe: 'new Yaml(new SafeConstructor(new LoaderOptions())).load(request.getInputStream());',
  },
  {
    id: 'java-xxe',
    language,
    ...WEAKNESSES.xxe,
    severity: 'medium',
    help: 'Set the feature http://apache.org/xml/features/disallow-doctype-decl on the factory.',
    unsafe: 'DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(input);',
    safe: 'var factory = DocumentBuilderFactory.newInstance();\nfactory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);\nfactory.newDocumentBuilder().parse(input);',
    match: [
      {calls: DEFAULT_PARSERS, when: [{scope: /Factory\.new/}], unless: [{scope: CONFIGURES}]},
      // Another function makes it.
      {
        calls: DEFAULT_PARSERS,
        prefilter: [/(DocumentBuilder|SAXParser|XMLInput)Factory\.new/],
        unless: [{file: CONFIGURES}],
      },
    ],
  },
]
