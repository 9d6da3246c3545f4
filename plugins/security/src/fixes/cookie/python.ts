import {argumentAfter, callOf} from '../calls.ts'
import type {FixRequest} from '../fixer.ts'
import {valueOf} from '../variables.ts'
import {type Change, flagOf, isForScripts, turnedOn} from './flags.ts'

export function pythonChanges(request: FixRequest): Change[] {
  const {file, span} = request
  const node = file.nodeAt(span)
  const call = callOf(node)
  if (!call) {
    const setting = node.children[0]
    const value = node.children.at(-1)
    return setting && value ? [turnedOn(request, flagOf(setting.text), value, undefined, 'True')] : []
  }
  const name = call.args[0] ?? call.keywords.get('key')
  const isHidden = !isForScripts(request, name)
  const last = call.list.children.at(-1) ?? call.list
  const off = [...call.keywords].filter(
    ([key, value]) => (key === 'secure' || key === 'httponly') && valueOf(file, value).text === 'False',
  )
  const isSpread = call.args.some(({kind}) => kind.includes('splat')) || call.args.length > 5
  // A flag that is merely absent is added where the finding is about that, or the cookie signs a user in.
  const signsIn = off.length === 0 || /sess|sid|auth|token|jwt|user/i.test(name?.text ?? '')
  const absent = ['secure', 'httponly'].filter(
    (key) => !call.keywords.has(key) && !isSpread && signsIn && (isHidden || key === 'secure'),
  )
  const isCsrf = /[cx]srf/i.test(name?.text ?? '')
  const separator = argumentAfter(file, last, '').text
  const added = file.insert(last.end, absent.map((key) => `${separator}${key}=True`).join(''))
  return [
    ...off
      .filter(([key]) => key === 'secure' || !isCsrf)
      .map(([key, value]) => turnedOn(request, flagOf(key), value, name, 'True')),
    ...absent.map((key, index) => ({flag: flagOf(key), edits: index === 0 ? [added] : []})),
  ]
}
