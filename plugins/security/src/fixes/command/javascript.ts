import type {Syntax} from '../../flow/parse/syntax.ts'
import {type Call, callOf} from '../calls.ts'
import {decline} from '../fixer.ts'
import {JAVASCRIPT} from '../languages/javascript.ts'
import type {Edit, SourceFile} from '../source-file.ts'
import {valueOf, variableOf} from '../variables.ts'
import {inlineCode, type Launch, ofWords, removalOf} from './launch.ts'

const MODULE = 'child_process'

const programAndList = ([program, ...args]: readonly string[]): string => `${program}, [${args.join(', ')}]`

const bindingOf = (file: SourceFile, {text}: Syntax): {module: string; member?: string} | undefined =>
  JAVASCRIPT.bindings(file).find(({name}) => name === text)

/** Turns a mention of Node's own `exec` or `execSync` into one of `execFile` or `execFileSync`. */
function toExecFile(file: SourceFile, callee: Syntax): Edit[] | undefined {
  const object = callee.field('object')
  const property = callee.field('property')
  const binding = bindingOf(file, object ?? callee)
  const isNodes = binding?.module === MODULE || /^require\(.(node:)?child_process.\)$/.test(object?.text ?? '')
  const member = property?.text ?? binding?.member ?? ''
  if (!isNodes || !/^exec(Sync)?$/.test(member)) return undefined
  const wanted = member.replace('exec', 'execFile')
  if (property) return [file.replace(property, wanted)]
  const {name, edits} = JAVASCRIPT.imported(file, MODULE, wanted)
  return [...edits, file.replace(callee, name)]
}

/** The same for a callee, which may be a promisified `exec` that nothing else calls. */
function calleeEdits(file: SourceFile, callee: Syntax): Edit[] | undefined {
  const maker = callOf(valueOf(file, callee))
  const [wrapped] = maker?.name.text === 'promisify' ? maker.args : []
  if (!wrapped) return toExecFile(file, callee)
  if (callee.kind !== 'identifier') return toExecFile(file, wrapped)
  const {assignments, reads} = variableOf(file, callee)
  const declared = assignments[0]?.node.field('name')
  const isExported = declared && file.closest(declared, ({kind}) => kind === 'export_statement')
  const edits = declared && reads.length === 1 && !isExported ? toExecFile(file, wrapped) : undefined
  const renamed = callee.text.replace(/([eE]xec)(?![a-z]|File)/, '$1File')
  const isFree = renamed !== 'execFile' && file.named(renamed).length === 0
  return edits && [...edits, ...(isFree ? [declared as Syntax, callee] : []).map((each) => file.replace(each, renamed))]
}

const shellIn = (options: Syntax | undefined): Syntax | undefined =>
  options?.children.find((entry) => /^["']?shell\b/.test(entry.text))

/** A callback, or options that are all in sight and name no shell. `execFile` would obey one. */
function isWithoutShell(file: SourceFile, argument: Syntax): boolean {
  const value = valueOf(file, argument)
  if (value.kind === 'object') return !shellIn(value) && !value.child('spread_element')
  return (
    /function/.test(value.kind) ||
    /^(cb|callback|done|next|resolve)$/.test(value.text) ||
    file.named(value.text).some((each) => file.parentOf(each)?.kind === 'function_declaration')
  )
}

function ofSpawn(file: SourceFile, [program, ...rest]: readonly Syntax[], option: Syntax): Launch {
  const options = file.parentOf(option) as Syntax
  const list = rest.slice(0, 1).find((each) => valueOf(file, each) !== options)
  const items = list && valueOf(file, list)
  if (!program || (items && (items.kind !== 'array' || items.child('spread_element'))))
    decline('The fix cannot see each argument that the shell is given. Take the shell option out, or quote each one.')
  if (list && items !== list && variableOf(file, list).reads.length > 1)
    decline(`The list ${list.text} is changed or used elsewhere. Take the shell option out, or quote each argument.`)
  const line = [program, ...(items?.children ?? [])]
  const span = {start: program.start, end: (list ?? program).end}
  if (items !== list || !rest.includes(options) || option.field('value')?.text !== 'true') return {line, hasShell: true}
  return {
    line,
    hasShell: true,
    asList(lines) {
      const code = inlineCode(lines, span)
      const removal = removalOf(file, options.children.length === 1 ? options : option)
      return code && [file.replace(span, programAndList(code)), removal]
    },
  }
}

export function javascriptLaunch(file: SourceFile, {node, name, receiver, args}: Call): Launch {
  const [command, ...rest] = args
  const callee = node.field('function')
  if (!command || !callee) decline('The fix cannot see the command.')
  const binding = bindingOf(file, receiver ?? name)
  const word = receiver ? name.text : (binding?.member ?? name.text)
  if (binding?.module === '@actions/exec' || /^(execaC|c)ommand(Sync)?$/.test(word))
    decline('This function splits the line by rules of its own. Give it the arguments as a list.')
  const wrapped = callOf(valueOf(file, callee))?.args[0]?.text ?? ''
  if (
    /[sS]pawn|[eE]xecFile|\bexeca(Sync)?\b|^sync$/.test(`${word} ${wrapped}`.trim()) ||
    (rest[0] && valueOf(file, rest[0]).kind === 'array')
  ) {
    const option = rest.map((each) => shellIn(valueOf(file, each))).find(Boolean)
    return option && option.field('value')?.text !== 'false'
      ? ofSpawn(file, args, option)
      : ofWords(file, args.slice(0, 2))
  }
  return {
    line: [command],
    hasShell: true,
    asList(lines) {
      const code = rest.every((each) => isWithoutShell(file, each)) ? inlineCode(lines, command) : undefined
      const edits = code && calleeEdits(file, callee)
      return edits && [...edits, file.replace(command, programAndList(code))]
    },
  }
}
