import {fstatSync} from 'node:fs'
import {isatty} from 'node:tty'
import {CliError, type RunContext} from '@terminal221b/contracts'
import type {Vendor} from '@terminal221b/kit/credentials'
import {decodeText, KB} from '@terminal221b/kit/text'

const MAX_KEY_BYTES = 16 * KB

/** Not a terminal, and not /dev/null. */
export const isPiped = (): boolean => !fstatSync(0).isCharacterDevice()

async function askUnseen({name}: Vendor, {signal}: RunContext): Promise<string> {
  const {default: password} = await import('@inquirer/password')
  return password(
    {message: `API key for ${name}:`, mask: true},
    {output: process.stderr, clearPromptOnDone: true, signal},
  ).catch(() => {
    throw new CliError('interrupted', 'Interrupted.')
  })
}

/** From the keyboard or a pipe. An argument would be left in the shell's history and the list of processes. */
export async function readKey(vendor: Vendor, context: RunContext): Promise<string> {
  const key = isatty(0)
    ? await askUnseen(vendor, context)
    : decodeText(await context.terminal.readStdin({maxBytes: MAX_KEY_BYTES}))
  if (key.trim()) return key
  throw new CliError('usage', 'No key was given.', [
    `Type it at a terminal, or pipe it in: terminal221b auth login ${vendor.id} < FILE`,
  ])
}
