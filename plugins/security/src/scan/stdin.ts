import {fstatSync} from 'node:fs'
import {posix} from 'node:path'
import {addAbortSignal} from 'node:stream'
import {isatty} from 'node:tty'
import {CliError, type RunContext} from '@terminal221b/contracts'
import type {ScanResult} from '@terminal221b/contracts/records/scan-result'
import {type ScanOptions, withNotes} from '@terminal221b/kit/scanning'
import {isBinary} from '@terminal221b/kit/text'
import type {ArchiveLimits} from '../archives/budget.ts'
import {archiveFormatOf, isReadable, UNOPENED} from '../archives/formats.ts'
import {withHead} from '../secrets/chunks.ts'
import {HEAD_BYTES, StreamScan} from '../secrets/stream-scan.ts'

const UNNAMED = '(stdin)'
const EXAMPLE = 'Pipe text in, as in: git diff | terminal221b security scan -'

export interface StdinRequest extends ArchiveLimits {
  readonly stdinPath?: string
  readonly archives?: boolean
}

/** As a scan of the workspace would write it, so that the two give one fingerprint. */
function asListed(path: string, root: string): string {
  const normal = posix.normalize(path.replaceAll('\\', '/'))
  return (normal.startsWith(`${root}/`) && normal.slice(root.length + 1)) || normal
}

/** The secrets in standard input, which is read once and never kept whole. */
export async function scanStdin(context: RunContext, request: StdinRequest, options: ScanOptions): Promise<ScanResult> {
  if (isatty(0)) throw new CliError('usage', '- stands for standard input, and that is a terminal.', [EXAMPLE])
  if (fstatSync(0).isDirectory()) throw new CliError('usage', 'Standard input is a folder.', ['Name it in place of -.'])
  const readAs = request.stdinPath && asListed(request.stdinPath, context.workspace.root)
  const source = {path: readAs ?? UNNAMED, readAs}
  const result = await StreamScan.run(options, context, async (scan, signal) => {
    await withHead(addAbortSignal(signal, process.stdin), HEAD_BYTES, async (head, content) => {
      const format = archiveFormatOf(head, source.path)
      if (format && request.archives)
        await (await import('../archives/unpack.ts')).unpack({...source, format, content}, scan, request)
      else if (format) scan.fail(source.path, isReadable(format) ? UNOPENED : `unsupported format (${format})`)
      else if (isBinary(head)) scan.fail(source.path, 'binary, or UTF-16 without a byte-order mark')
      else await scan.text(source, head, content)
      if (head.length === 0) context.terminal.warn('Standard input was empty.')
    })
  })
  const notes = options.only ? [] : ['No code rule ran: standard input is searched for secrets only.']
  return withNotes(result, notes)
}
