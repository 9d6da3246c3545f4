import {CliError, type Scanner, type ScanReport} from '@terminal221b/contracts'
import type {FindingKind} from '@terminal221b/contracts/records/finding'
import type {ScratchFolder} from './scratch-folder.ts'

/** Someone else's program, and how to make a report from it. */
export interface Analyzer {
  readonly program: string
  /** Completes "Install it with". */
  readonly install: string
  readonly kinds: readonly FindingKind[]
  analyze(scratch: ScratchFolder): Promise<ScanReport>
}

export function scannerFor({program, install, kinds, analyze}: Analyzer): Scanner {
  return {
    runsByDefault: false,
    kinds,
    async scan(request, context) {
      if (!context.processes.find(program)) {
        throw new CliError('program_missing', `${program} is not on PATH.`, [`Install it with ${install}.`])
      }
      const {ScratchFolder} = await import('./scratch-folder.ts')
      const scratch = new ScratchFolder(program, request, context)
      try {
        const {findings, skipped = [], failed = []} = await analyze(scratch)
        request.progress(request.files.length)
        return {findings, skipped: [...scratch.skipped, ...skipped], failed: [...scratch.failed, ...failed]}
      } finally {
        scratch.remove()
      }
    },
  }
}
