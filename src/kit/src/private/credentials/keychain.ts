import type {AsyncEntry} from '@napi-rs/keyring'
import {CliError, messageOf} from '@terminal221b/contracts'

const SERVICE = 'terminal221b'

/** A locked keychain waits for its owner, so the wait must end with the run. */
async function withEntry<Result>(
  name: string,
  signal: AbortSignal,
  use: (entry: AsyncEntry) => Promise<Result>,
): Promise<Result> {
  const done = new AbortController()
  try {
    signal.throwIfAborted()
    const {AsyncEntry} = await import('@napi-rs/keyring')
    const interrupted = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', reject, {signal: done.signal}),
    )
    // Left to itself it would fall back to the kernel's keyring, which is lost at a reboot.
    return await Promise.race([use(new AsyncEntry(SERVICE, name, {linux: {store: 'secret-service'}})), interrupted])
  } catch (error) {
    signal.throwIfAborted()
    throw new CliError('io_error', `The keychain cannot be used: ${messageOf(error).split('\n')[0]}`, [
      'Unlock it, or keep the key in a file: terminal221b auth login --store file',
    ])
  } finally {
    done.abort()
  }
}

export const readEntry = (name: string, signal: AbortSignal): Promise<string | null> =>
  withEntry(name, signal, (entry) => entry.getPassword())

export const writeEntry = (name: string, text: string, signal: AbortSignal): Promise<void> =>
  withEntry(name, signal, (entry) => entry.setPassword(text))

export const deleteEntry = (name: string, signal: AbortSignal): Promise<boolean> =>
  withEntry(name, signal, (entry) => entry.deletePassword())
