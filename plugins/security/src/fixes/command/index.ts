import {type Call, callAt} from '../calls.ts'
import {decline, type Fixer, type FixRequest} from '../fixer.ts'
import {distinct} from '../helper-imports.ts'
import {Functions, nameOf} from '../origins/functions.ts'
import {Alternatives} from '../origins/alternatives.ts'
import type {SourceFile} from '../source-file.ts'
import {withArgumentList} from './argument-list.ts'
import {javaLaunch} from './java.ts'
import {javascriptLaunch} from './javascript.ts'
import {goLaunch, type Launch} from './launch.ts'
import {LineReader} from './lines.ts'
import {refuseCode} from './programs.ts'
import {pythonLaunch} from './python.ts'
import {withQuoting} from './quoting.ts'
import {readScript, splitAtSpaces} from './shell-words.ts'
import {checkValues} from './values.ts'

const UNSEEN =
  'The function runs whatever line it is given, and may have other callers. Make it take a list of arguments.'

const LAUNCHES: Readonly<Record<string, ((file: SourceFile, call: Call) => Launch) | undefined>> = {
  javascript: javascriptLaunch,
  python: pythonLaunch,
  java: javaLaunch,
  go: goLaunch,
}

/** No function that is handed the line is mentioned anywhere but in the calls that were followed. */
function areAllCallersSeen(request: FixRequest, alternatives: Alternatives): boolean {
  const isOnlyCalled = [...alternatives.entered].every(
    ([definition, {file, callers}]) =>
      file.named(nameOf(file, definition) ?? '').filter(({role}) => role !== 'key').length <= callers + 1,
  )
  return isOnlyCalled && !alternatives.hasCallersElsewhere(request)
}

export const fixCommand: Fixer = async (request) => {
  const {file, span, strength, facts} = request
  const call = callAt(file, span)
  const launch = call && LAUNCHES[file.language]?.(file, call)
  if (!launch) return undefined
  const isWeak = strength === 'parameter' || strength === 'unknown'
  const alternatives = new Alternatives(await Functions.of(request))
  const lines = new LineReader(alternatives).linesOf(
    launch.line.map((node) => ({file, node})),
    ' ',
  )
  const scripts = lines.map(({parts}) => (launch.hasShell ? readScript(parts) : splitAtSpaces(parts)))
  for (const script of scripts) {
    refuseCode(script.commands)
    checkValues(script, isWeak)
  }
  const isHandedOn = alternatives.entered.size > 0
  // Other people's code may call an exported function, though an application's is called only by itself.
  const isExported = facts?.reaching.some((each) => each.strength === 'parameter' && each.before === '')
  if (isHandedOn && ((isExported && isWeak) || !areAllCallersSeen(request, alternatives))) decline(UNSEEN)
  const listed = withArgumentList(file, launch, lines, scripts)
  if (!listed && !launch.hasShell)
    decline('The line is built in several steps. Build a list of arguments for ProcessBuilder in their place.')
  if (!listed && isHandedOn && isExported) decline(UNSEEN)
  const repair = listed ?? withQuoting(scripts)
  return {...repair, edits: distinct(repair.edits)}
}
