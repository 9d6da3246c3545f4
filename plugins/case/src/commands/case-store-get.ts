import {existsSync} from 'node:fs'
import {type Command, oneLine} from '@terminal221b/contracts'
import type {CaseStoreGetInput, CaseStoreGetResult} from '@terminal221b/contracts/commands/case-store-get'
import {digestOf} from '@terminal221b/kit/digest'
import {requireNewFile, saveFile} from '../bundle/files.ts'
import {requireSafeName} from '../bundle/names.ts'
import {listedError} from '../bundle/problems.ts'
import {sealPath} from '../signing/seal.ts'
import {openStore, revisionLabel, revisionPath} from '../store/layout.ts'
import {Ledger} from '../store/ledger.ts'
import {readKeyRing} from '../store/manifest.ts'
import {revisionAuditor} from '../store/revisions.ts'

export default {
  async run(input, context) {
    const {terminal} = context
    const {output, verify} = input
    const store = openStore(input, context)
    const keys = readKeyRing(store.root)
    const entry = requireSafeName(input.entry, 'the name of an entry')
    const ledger = new Ledger(store)
    const asked = input.revision === undefined ? undefined : {entry, revision: input.revision}
    // What a lost log leaves can still be rescued, but only by number and with the checks turned off.
    const isRescue =
      !verify && asked && !ledger.kept.has(revisionLabel(asked)) && existsSync(revisionPath(store, asked))
    const logged = isRescue
      ? {...asked, digest: undefined, seal: undefined, at: '', line: Infinity}
      : ledger.find(entry, input.revision)
    const label = revisionLabel(logged)

    const {bytes, bundle, problems, notices} = await revisionAuditor(store, ledger, keys, input.baseDir)(logged)
    if (!bytes || (verify && problems.length > 0)) {
      throw listedError(
        'refused',
        `${label} does not verify:`,
        problems,
        bytes && [
          'If its sources are somewhere else, name that folder with --base-dir.',
          'To see it all the same, add --no-verify.',
        ],
      )
    }
    for (const problem of problems) terminal.warn(oneLine(`${label}: ${problem}`))
    for (const notice of notices) terminal.note(oneLine(`Notice: ${label}: ${notice}`) + '\n')
    const {seal, revision} = logged
    if (output) {
      ;[output, sealPath(output)].forEach(requireNewFile)
      saveFile(output, bytes)
      if (seal) saveFile(sealPath(output), `${seal}\n`)
      terminal.note(oneLine(`Wrote ${label} to ${output}${seal ? ', with its seal' : ''}.`) + '\n')
    } else terminal.data(bytes)
    return {entry, revision, digest: digestOf(bytes), bundle: bundle && {...bundle}, seal, problems, notices}
  },
} satisfies Command<CaseStoreGetInput, CaseStoreGetResult>
