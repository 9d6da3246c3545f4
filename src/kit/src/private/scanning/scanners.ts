import {CliError, nearest, type RunContext, type Scanner} from '@terminal221b/contracts'
import type {ScannerTraits} from './isolation/protocol.ts'

/** Ours that run by default. They come first, so theirs is the finding that is kept when scanners agree. */
export const BUILT_IN = ['secrets', 'code', 'custom']

/** Whether the scanner comes with terminal221b, and not from a third party. */
export function isBundled(context: RunContext, id: string): boolean {
  return context.extensions.origin('scanners', id).bundled
}

/** The scanners that may take part. Our analyzers run only when named, so they are not loaded to be asked. */
export function candidateScanners(context: RunContext, named: readonly string[], hasGitleaksRules = false): string[] {
  const installed = context.extensions.ids('scanners')
  const unknown = named.find((id) => !installed.includes(id))
  if (unknown !== undefined) {
    const meant = nearest(unknown, installed)
    throw new CliError('plugin_missing', `No installed plugin has a scanner named ${unknown}.`, [
      meant ? `Did you mean ${meant}?` : `The scanners are: ${installed.join(', ')}.`,
    ])
  }
  const others = installed.filter((id) => !BUILT_IN.includes(id) && (named.includes(id) || !isBundled(context, id)))
  const hasWork = (id: string): boolean =>
    id !== 'custom' || hasGitleaksRules || Boolean(context.config.security?.rules?.length)
  return [...BUILT_IN.filter((id) => installed.includes(id) && hasWork(id)), ...others]
}

export function checkedScanner(scanner: Partial<Scanner> | null | undefined): Scanner {
  if (
    typeof scanner?.scan === 'function' &&
    typeof scanner.runsByDefault === 'boolean' &&
    Array.isArray(scanner.kinds)
  ) {
    return scanner as Scanner
  }
  throw new CliError('plugin_broken', 'Its default export is not a scanner: it needs runsByDefault, kinds and scan().')
}

export function traitsOf(scanner: Scanner): ScannerTraits {
  const {runsByDefault, kinds, offersFixes, fix} = scanner
  return {runsByDefault, kinds, canFix: offersFixes === true || typeof fix === 'function'}
}

/** Loads a scanner into this process, as its `fix` needs. */
export async function loadScanner(context: RunContext, id: string): Promise<Scanner> {
  return checkedScanner(await context.extensions.load('scanners', id))
}
