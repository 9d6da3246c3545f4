// Finds where a source file takes up a power, or imports what it may not.
import {existsSync} from 'node:fs'
import {isBuiltin} from 'node:module'
import {join, posix, relative} from 'node:path'
import {fileURLToPath} from 'node:url'
import {GLOBALS, HARMLESS, HARMLESS_IN_PROCESS, LIBRARIES, OWN_MODULES} from './modules.js'

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
/** Not a power: no file is allowed it. */
export const UNKNOWN_IMPORT = 'known-imports'

const PUBLIC = 'src/kit/src/public'
const EVERYTHING = '*'
const WRAPPERS = /^(AwaitExpression|ChainExpression|TS(As|NonNull|Satisfies)Expression)$/
const READ_ONLY_FLAG = /^O_(RDONLY|NOFOLLOW|NONBLOCK|DIRECTORY)$/

const textOf = (node) => (typeof node?.value === 'string' ? node.value : undefined)
/** The name of a member or a property, or EVERYTHING if it is computed. */
function keyOf({computed, property, key = property}) {
  return textOf(key) ?? (computed || !key ? EVERYTHING : key.name)
}
const outermost = (node) => (WRAPPERS.test(node.parent.type) ? outermost(node.parent) : node)
const innermost = (node) => (WRAPPERS.test(node.type) ? innermost(node.expression ?? node.argument) : node)
const lastNameIn = (node) => (node.type === 'MemberExpression' ? keyOf(node) : node.name)
const namesInPattern = (pattern) => (pattern?.type === 'ObjectPattern' ? pattern.properties.map(keyOf) : [EVERYTHING])
const isInType = (node) => /^TS(TypeQuery|QualifiedName|TypeReference)$/.test(node.parent.type)

/** Which members of a value are taken from it on the spot. EVERYTHING if it is kept or handed on. */
function membersTaken(value) {
  const node = outermost(value)
  const {parent} = node
  if (parent.type === 'VariableDeclarator') return namesInPattern(parent.id)
  if (parent.type !== 'MemberExpression' || parent.object !== node) return [EVERYTHING]
  const isThen = value.type === 'ImportExpression' && keyOf(parent) === 'then'
  return isThen ? namesInPattern(parent.parent.arguments?.[0]?.params?.[0]) : [keyOf(parent)]
}

function powersIn(entry, names) {
  if (typeof entry === 'string') return [entry]
  if (names.includes(EVERYTHING)) return Object.values(entry)
  return names.map((name) => (Object.hasOwn(entry, name) ? entry[name] : entry['*']))
}

function libraryOf(specifier) {
  const name = isBuiltin(specifier) ? specifier.replace(/^(node:)?/, 'node:') : specifier
  const key = [name, name.replace(/\/[\w-]+$/, '/*')].find((candidate) => Object.hasOwn(LIBRARIES, candidate))
  return LIBRARIES[key]
}

/** A package's own source, which is linted too, or its JSON. */
function isOwnFile(path, importer) {
  const folder = importer.split('/', 2).join('/')
  return path.endsWith('.json')
    ? path.startsWith(`${folder}/`)
    : path.startsWith(`${folder}/src/`) && /\.tsx?$/.test(path)
}

/** `names` are those of the values that are imported: none, for types. */
function powersOfImport(specifier, names, importer) {
  if (specifier.startsWith('.')) {
    const path = posix.join(posix.dirname(importer), specifier)
    return isOwnFile(path, importer) ? powersIn(OWN_MODULES[path] ?? HARMLESS, names) : [UNKNOWN_IMPORT]
  }
  if (/(^|\/)\.\.(\/|$)|^\/|^file:/.test(specifier)) return [UNKNOWN_IMPORT]
  if (/^@terminal221b\/contracts(\/|$)/.test(specifier)) return []
  if (specifier.startsWith('@terminal221b/')) {
    const [, module] = /^@terminal221b\/kit\/([\w-]+)$/.exec(specifier) ?? []
    if (!module || !existsSync(join(ROOT, PUBLIC, `${module}.ts`)) || names.includes(EVERYTHING))
      return [UNKNOWN_IMPORT]
    return Object.values(OWN_MODULES).flatMap((entry) => powersIn(entry, names))
  }
  return names.length === 0 ? [] : powersIn(libraryOf(specifier) ?? UNKNOWN_IMPORT, names)
}

function isReadOnly(flags) {
  if (flags.type === 'BinaryExpression') return flags.operator === '|' && [flags.left, flags.right].every(isReadOnly)
  return textOf(flags) === 'r' || (flags.type === 'MemberExpression' && READ_ONLY_FLAG.test(keyOf(flags)))
}

/** Most readers of `node:fs` take flags too, and with the wrong ones they make or empty the file. */
function mayWrite(name, use) {
  const args = use.parent.callee === use ? use.parent.arguments : undefined
  if (/^open(Sync)?$/.test(name))
    return !args || args[0]?.type === 'SpreadElement' || (args.length > 1 && !isReadOnly(args[1]))
  const options = args?.flatMap((argument) => argument.properties ?? []) ?? []
  return options.some((option) => /^flags?$/.test(keyOf(option)) && !isReadOnly(option.value))
}

const onlyResolves = (use) =>
  use.parent.callee === use && membersTaken(use.parent).every((member) => member === 'resolve')

/** Returns ESLint listeners that call `found(node, power)`. */
export function effectListeners({filename, sourceCode}, found) {
  const file = relative(ROOT, filename).replaceAll('\\', '/')
  const usesOf = (variable) => variable.references.filter((use) => use.isRead() && !isInType(use.identifier))

  function imported(node, specifier, names) {
    const powers = specifier === undefined ? ['load-code'] : powersOfImport(specifier, names, file)
    for (const power of new Set(powers)) if (power !== HARMLESS) found(node, power)
  }

  /** Where what is imported gets no name whose uses could be judged. */
  function importedUnseen(node, specifier, names) {
    imported(node, specifier, names)
    const bare = specifier?.replace(/^node:/, '')
    if (/^fs(\/|$)/.test(bare) && names.some((name) => /^open(Sync)?$/.test(name))) found(node, 'write-file')
    if (bare === 'module' && names.length > 0) found(node, 'load-code')
  }

  function judgeUses(node, specifier) {
    const name = specifier.imported.name
    const uses = sourceCode.getDeclaredVariables(specifier).flatMap(usesOf)
    for (const {identifier} of uses) {
      if (/^(node:)?fs(\/|$)/.test(node.source.value) && mayWrite(name, identifier)) found(identifier, 'write-file')
      if (name === 'createRequire' && !onlyResolves(identifier)) found(identifier, 'load-code')
    }
  }

  function usedProcess(use) {
    const call = use.parent.parent
    if (keyOf(use.parent) === 'getBuiltinModule' && call.callee === use.parent)
      importedUnseen(call, textOf(call.arguments[0]), membersTaken(call))
    else if (!membersTaken(use).every((member) => HARMLESS_IN_PROCESS.includes(member))) found(use, 'load-code')
  }

  /** `context.processes` may only be asked to find a program. */
  function usedProcesses(use) {
    if (membersTaken(use).some((member) => member !== 'find')) found(use, 'start-process')
  }

  function usedFileStore(use) {
    if (membersTaken(use).some((member) => member !== 'stat')) found(use, 'change-workspace')
  }

  return {
    ImportDeclaration(node) {
      const values = node.importKind === 'type' ? [] : node.specifiers.filter(({importKind}) => importKind !== 'type')
      const names = values.map(({imported: name}) => name?.name ?? EVERYTHING)
      imported(node, node.source.value, node.specifiers.length === 0 ? [EVERYTHING] : names)
      for (const specifier of values) if (specifier.imported) judgeUses(node, specifier)
    },
    'ExportNamedDeclaration[source], ExportAllDeclaration'(node) {
      // The kit's public modules pass names on unchanged, and whoever imports one is judged.
      const isUnchanged = node.specifiers?.every(({local, exported}) => local.name === exported.name)
      if (posix.dirname(file) === PUBLIC && node.source.value.startsWith('../private/') && isUnchanged) return
      const values = node.specifiers?.filter(({exportKind}) => exportKind !== 'type').map(({local}) => local.name)
      importedUnseen(node, node.source.value, node.exportKind === 'type' ? [] : (values ?? [EVERYTHING]))
    },
    ImportExpression: (node) => importedUnseen(node, textOf(node.source), membersTaken(node)),
    TSImportType: (node) => imported(node, textOf(node.source ?? node.argument.literal), []),
    TSExternalModuleReference: (node) => found(node, 'load-code'),

    MemberExpression(node) {
      if (keyOf(node) === 'processes') usedProcesses(node)
      if (lastNameIn(innermost(node.object)) === 'remote' && keyOf(node) === 'files') usedFileStore(node)
      if (keyOf(node) === 'constructor' && /^(Call|New)Expression$/.test(node.parent.type)) found(node, 'load-code')
    },
    'ObjectPattern > Property'(node) {
      const from = node.parent.parent.init ?? node.parent.parent.key
      if (keyOf(node) === 'files' && from && lastNameIn(innermost(from)) === 'remote') found(node, 'change-workspace')
      if (keyOf(node) !== 'processes') return
      if (node.value.type === 'Identifier') {
        const [variable] = sourceCode.scopeManager.scopes.flatMap(({variables}) =>
          variables.filter(({identifiers}) => identifiers.includes(node.value)),
        )
        for (const {identifier} of variable ? usesOf(variable) : []) usedProcesses(identifier)
      } else if (namesInPattern(node.value).some((member) => member !== 'find')) found(node, 'start-process')
    },
    CallExpression({callee, arguments: [point]}) {
      if (callee.type !== 'MemberExpression' || !/^load/.test(keyOf(callee))) return
      const isOpen = lastNameIn(innermost(callee.object)) === 'extensions' && textOf(point) === undefined
      if (isOpen || textOf(point) === 'providers') found(callee, 'load-provider')
    },

    'Program:exit'() {
      const {through, variables} = sourceCode.scopeManager.globalScope
      const declared = variables.filter(({defs}) => defs.length === 0).flatMap(({references}) => references)
      for (const {identifier} of [...through, ...declared].filter((use) => !isInType(use.identifier))) {
        if (identifier.name === 'process') usedProcess(identifier)
        else if (Object.hasOwn(GLOBALS, identifier.name)) found(identifier, GLOBALS[identifier.name])
      }
    },
  }
}
