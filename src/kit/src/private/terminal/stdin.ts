import {fstatSync} from 'node:fs'
import {addAbortSignal} from 'node:stream'
import {CliError, type StdinOptions} from '@terminal221b/contracts'
import {formatBytes} from '../text/sizes.ts'

const PATIENCE_MS = 2000

/** Programs that start us often leave stdin open and never write to it, so optional input is not waited for long. */
export async function readStdin(
  options: StdinOptions,
  signal: AbortSignal,
  warn: (message: string) => void,
): Promise<Uint8Array> {
  // A terminal, or /dev/null.
  if (options.optional && fstatSync(0).isCharacterDevice()) return new Uint8Array()

  const silence = new AbortController()
  const timer = options.optional ? setTimeout(() => silence.abort(), PATIENCE_MS) : undefined
  const chunks: Buffer[] = []
  let size = 0
  try {
    for await (const chunk of addAbortSignal(AbortSignal.any([signal, silence.signal]), process.stdin)) {
      clearTimeout(timer)
      if ((size += chunk.length) > options.maxBytes) {
        throw new CliError(
          'limit_exceeded',
          `Standard input is larger than the limit of ${formatBytes(options.maxBytes)}.`,
          ['Pipe in only the part that matters.'],
        )
      }
      chunks.push(chunk)
    }
  } catch (error) {
    if (!silence.signal.aborted) throw error
    warn(
      `Nothing came on standard input in ${PATIENCE_MS / 1000} s, so going on without it. Pass --stdin to wait for it.`,
    )
  } finally {
    clearTimeout(timer)
  }
  return Buffer.concat(chunks)
}
