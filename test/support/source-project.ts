import fs from 'node:fs'
import {syncBuiltinESMExports} from 'node:module'
import {devNull} from 'node:os'
import {join} from 'node:path'
import {Readable, Writable} from 'node:stream'
import tty from 'node:tty'
import {pathToFileURL} from 'node:url'
import {INSTALLATION} from '../../scripts/source/register.js'
import {main} from '../../src/host/src/main.ts'
import {Project, ROOT, type RunOptions} from './cli.ts'
import {type CommandLine, outcomeOf} from './command-line.ts'
import {runMain} from './run-main.cjs'

const installation = {root: INSTALLATION, load: (path: string) => import(pathToFileURL(path).href)}

/** Gives a function that takes the stand-ins away. */
function standIn(object: object, members: object) {
  const before = Object.getOwnPropertyDescriptors(object)
  for (const [name, value] of Object.entries(members))
    Object.defineProperty(object, name, {value, configurable: true, writable: true})
  return () => {
    for (const name of Object.keys(members))
      if (name in before) Object.defineProperty(object, name, before[name])
      else Reflect.deleteProperty(object, name)
  }
}

/** The stream itself stays, because `console` holds on to it. It may be a terminal, which the command must not see. */
function capture(stream: NodeJS.WriteStream, chunks: Buffer[]) {
  const collector = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk)
      done()
    },
  })
  return standIn(stream, {write: collector.write.bind(collector), isTTY: false, columns: undefined})
}

/** Commands ask whether standard input is a device, to learn whether anything is piped in. */
function fstatWith({input}: CommandLine) {
  const {fstatSync} = fs
  const stdin = fs.statSync(input === undefined ? devNull : import.meta.filename)
  return (descriptor: number, options) => (descriptor === 0 ? stdin : fstatSync(descriptor, options))
}

async function runInProcess(line: CommandLine) {
  const [out, err]: Buffer[][] = [[], []]
  const restorers = [
    capture(process.stdout, out),
    capture(process.stderr, err),
    standIn(process, {stdin: Readable.from([Buffer.from(line.input ?? '')], {objectMode: false})}),
    standIn(fs, {fstatSync: fstatWith(line)}),
    standIn(tty, {isatty: () => false}),
  ]
  syncBuiltinESMExports()
  try {
    const code = await runMain((args) => main(installation, args), line)
    return outcomeOf(code, Buffer.concat(out), Buffer.concat(err))
  } finally {
    for (const restore of restorers) restore()
    syncBuiltinESMExports()
  }
}

let last: Promise<unknown> = Promise.resolve()

/**
 * A project whose command lines run from source, in this process. They take turns, since a process has one working
 * directory and one environment. A race, a signal, a terminal or another's plugin needs a `Project`.
 */
export class SourceProject extends Project {
  constructor(files: Record<string, string | Uint8Array> = {}) {
    super(files, join(ROOT, 'bin/dev.js'))
  }

  override run(args: string[], options: RunOptions = {}) {
    const outcome = last.then(() => runInProcess(this.commandLine(args, options)))
    last = outcome.catch(() => {})
    return outcome
  }
}
