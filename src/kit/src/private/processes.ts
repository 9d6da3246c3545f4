import {accessSync, constants, statSync} from 'node:fs'
import {delimiter, isAbsolute, join} from 'node:path'
import {
  CliError,
  type ProcessOptions,
  type Processes,
  type ProcessResult,
  type RunContext,
} from '@terminal221b/contracts'
import {shellQuoted} from '@terminal221b/contracts/shell-words'
import {isRemoteAddress, localOnly, parseAddress} from './remote/address.ts'
import {formatBytes} from './text/sizes.ts'

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK)
    return statSync(path).isFile()
  } catch {
    return false
  }
}

/** Node passes only UTF-8 to a program, so a shell is put in between for an argument with a stray byte. */
export function exactly(program: string, args: readonly string[]): [program: string, args: readonly string[]] {
  if (process.platform === 'win32' || args.every((arg) => arg.isWellFormed())) return [program, args]
  return ['/bin/sh', ['-c', `exec ${[program, ...args].map(shellQuoted).join(' ')}`]]
}

async function runToEnd(
  path: string,
  args: readonly string[],
  options: ProcessOptions,
  signal: AbortSignal,
): Promise<ProcessResult> {
  const {spawn} = await import('node:child_process')
  signal.throwIfAborted()
  // In a group of its own, so that whatever it starts can be ended with it.
  const child = spawn(...exactly(path, args), {
    cwd: options.cwd,
    env: options.env,
    detached: process.platform !== 'win32',
  })
  const endGroup = (): void => {
    try {
      if (child.pid) process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL')
    } catch {
      // It has already gone.
    }
  }
  const stop = new AbortController()
  const timer = setTimeout(() => {
    stop.abort(new CliError('timeout', `${path} did not finish within ${options.timeoutMs / 1000} s.`))
  }, options.timeoutMs)
  const collect = (stream: NodeJS.ReadableStream): Buffer[] => {
    const chunks: Buffer[] = []
    let size = 0
    stream.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) <= options.maxOutputBytes) chunks.push(chunk)
      else
        stop.abort(new CliError('limit_exceeded', `${path} printed more than ${formatBytes(options.maxOutputBytes)}.`))
    })
    return chunks
  }
  const stdout = collect(child.stdout)
  const stderr = collect(child.stderr)
  // A program may exit without reading its input.
  child.stdin.on('error', () => {}).end(options.input)
  child.on('exit', endGroup)

  const stopped = AbortSignal.any([signal, stop.signal])
  try {
    const status = await new Promise<number | null>((resolve, reject) => {
      child.on('close', resolve).on('error', reject)
      stopped.addEventListener('abort', () => reject(stopped.reason))
    })
    return {status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr)}
  } catch (error) {
    endGroup()
    throw error
  } finally {
    clearTimeout(timer)
  }
}

/** The program's path. Given a bare name, `spawn` would also try the relative entries on PATH. */
export function installed(processes: Pick<Processes, 'find'>, program: string): string {
  const path = processes.find(program)
  if (path) return path
  throw new CliError('program_missing', `${program} is not installed.`, [`Install ${program} and put it on PATH.`])
}

/** Finds the first executable of a name on this PATH. */
export function programFinder(path = ''): Processes['find'] {
  const suffixes = process.platform === 'win32' ? ['.exe', ''] : ['']
  // A relative entry on PATH would find programs in the project being examined.
  const folders = path.split(delimiter).filter((folder) => isAbsolute(folder))
  return (program) =>
    folders.flatMap((folder) => suffixes.map((suffix) => join(folder, program + suffix))).find(isExecutable)
}

export function createProcesses({env, signal}: Pick<RunContext, 'env' | 'signal'>): Processes {
  const find = programFinder(env.PATH)
  return {
    find,
    async run(program, args, options) {
      if (isRemoteAddress(options.cwd)) throw localOnly(`Running ${program}`, parseAddress(options.cwd))
      const path = isAbsolute(program) ? program : installed({find}, program)
      return runToEnd(path, args, options, options.signal ? AbortSignal.any([signal, options.signal]) : signal)
    },
  }
}
