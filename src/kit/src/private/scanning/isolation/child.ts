// The program in which a third party's scanner, or users' rules, run. Its one argument is the URL of the scanner's module.
import {readSync} from 'node:fs'
import type {RunContext} from '@terminal221b/contracts'
import {writeAll} from '../../storage/confined-folder.ts'
import {checkedScanner, traitsOf} from '../scanners.ts'
import {type Answer, CHANNEL, decode, encode, errorOf, failureOf, type Job, type Question} from './protocol.ts'

const PROGRESS_INTERVAL_MS = 100

/** Blocks until the answer comes, since some of the context's methods are synchronous. */
function exchange(question: Question): Answer {
  writeAll(CHANNEL, encode(question))
  const buffer = Buffer.allocUnsafe(65_536)
  let line = ''
  for (let piece = ''; !piece.endsWith('\n'); line += piece) {
    piece = buffer.toString('latin1', 0, readSync(CHANNEL, buffer))
    if (!piece) throw new Error('The scan has ended.')
  }
  return decode<Answer>(line)
}

/** A signal cannot cross to another process. The parent puts the job's own in its place. */
function sendable(argument: unknown): unknown {
  return argument instanceof Object && 'signal' in argument ? {...argument, signal: undefined} : argument
}

function ask(question: Question): unknown {
  const {path} = question
  const {value, failure, remote, wasPromised} = exchange(question)
  if (remote === 'service') return standIn(path)
  if (remote === 'method') return (...args: unknown[]) => ask({path, args: args.map(sendable)})
  if (wasPromised) return failure ? Promise.reject(errorOf(failure)) : Promise.resolve(value)
  if (failure) throw errorOf(failure)
  return value
}

function standIn(path: readonly string[], local: object = {}): unknown {
  return new Proxy(local, {
    get: (_, name) =>
      name in local || typeof name === 'symbol' ? Reflect.get(local, name) : ask({path: [...path, name]}),
  })
}

async function scan(url: string, job: Job): Promise<unknown> {
  const {default: exported} = await import(url)
  // Our own bundles are CommonJS, whose default export is one level further down.
  const scanner = checkedScanner(exported?.default ?? exported)
  const target = job.begin(traitsOf(scanner))
  if (!target) return undefined
  // This process is ended from outside, so there is never anything to signal.
  const {signal} = new AbortController()
  let told = 0
  const progress = (filesDone: number): void => {
    if (Date.now() - told < PROGRESS_INTERVAL_MS) return
    told = Date.now()
    job.progress(Number(filesDone))
  }
  return scanner.scan({...target, signal, progress}, standIn(['context'], {signal}) as RunContext)
}

const job = standIn(['job']) as Job
const fail = (error: unknown): void => job.fail(failureOf(error))
process.on('uncaughtException', fail)
process.on('beforeExit', () => fail('It stopped without ever answering.'))
scan(process.argv[2] ?? '', job)
  .then((report) => job.finish(report))
  .catch(fail)
