import {appendFileSync, mkdirSync, readFileSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {digestOf} from '@terminal221b/kit/digest'
import {jsonText} from '@terminal221b/kit/json'
import {signBundle} from '../../plugins/case/src/signing/attestation.ts'
import {sealBundle} from '../../plugins/case/src/signing/seal.ts'
import {logPath, objectPath, revisionPath} from '../../plugins/case/src/store/layout.ts'
import {baseline, NOW, signer, storeWith, VECTORS} from '../../plugins/case/test/support.ts'
import {BIN, Project} from '../support/cli.ts'
import {compare, figure} from './measure.ts'

const project = new Project()
const job = (...args: string[]) => ({argv: [process.execPath, BIN, 'case', ...args], cwd: VECTORS, env: project.env})
const empty = await storeWith()

/** Sealed, and every case eligible, with its own source, evidence, and signed confirmation, search and assessment. */
async function bundleOf(count: number) {
  const unsigned = baseline((bundle) => {
    const each = (record: object, fields: (n: number) => object) =>
      Array.from({length: count}, (_, n) => ({...record, ...fields(n)}))
    const ofCase = (array: string, idField: string, more?: (n: number) => object) =>
      each(bundle[array][0], (n) => ({[idField]: `${array}-${n}`, caseId: `case-${n}`, ...more?.(n)}))
    const asset = (n: number) => `https://library.example.invalid/loans/${n}`
    Object.assign(bundle, {
      cases: ofCase('cases', 'caseId', (n) => ({assetOriginal: asset(n)})),
      sources: [bundle.sources[0], ...each(bundle.sources[1], (n) => ({sourceId: `source-${n}`}))],
      evidence: ofCase('evidence', 'evidenceId', (n) => ({sourceId: `source-${n}`})),
      confirmations: ofCase('confirmations', 'confirmationId', (n) => ({asset: asset(n)})),
      duplicateSearches: ofCase('duplicateSearches', 'searchId'),
      assessments: ofCase('assessments', 'assessmentId', (n) => ({level: ['low', 'medium', 'high'][n % 3]})),
      tasks: [],
      approvals: [],
      outcomes: [],
    })
  })
  const bundle = signBundle(unsigned, signer, NOW)
  project.write({[`${count}.json`]: jsonText(bundle), [`${count}.json.seal`]: await sealBundle(bundle, signer)})
  return project.path(`${count}.json`)
}

/** Written directly, since 10,000 puts would each wait for the disk. All are in the entry that is then added to. */
async function storeOf(count: number) {
  const store = await storeWith()
  let previous = readFileSync(logPath(store), 'utf8').trimEnd().split('\n').at(-1)!
  const text = readFileSync(join(VECTORS, 'baseline.json'), 'utf8')
  for (let revision = 1; revision <= count; revision++) {
    const bytes = text.replace('Find out', `Try ${revision}: find out`)
    const line = {
      at: NOW,
      action: 'put',
      entry: 'lead-renewals',
      revision,
      bundleDigest: digestOf(bytes),
      prev: digestOf(previous),
    }
    for (const path of [revisionPath(store, line), objectPath(store, line.bundleDigest)]) {
      mkdirSync(dirname(path), {recursive: true})
      writeFileSync(path, bytes)
    }
    previous = JSON.stringify(line)
    appendFileSync(logPath(store), `${previous}\n`)
  }
  return store
}

const dossier = (path: string, ...flags: string[]) =>
  job('dossier', path, '--store', empty.root, '--now', NOW.toISOString(), '--require-seal', ...flags)
const [smallPath, largePath] = [await bundleOf(1000), await bundleOf(10_000)]
const {small, large} = await compare({small: dossier(smallPath), large: dossier(largePath)}, 3, 0)
const {html, json} = await compare(
  {html: dossier(largePath, '--format', 'html'), json: dossier(largePath, '--json')},
  1,
  0,
)
figure('dossier of 1,000 cases, CPU time', small.cpuMs, 'ms')
figure('dossier of 10,000 cases, CPU time', large.cpuMs / small.cpuMs, 'x 1,000', {atMost: 12})
figure('dossier of 10,000 cases, peak memory of any format', Math.max(large.peakMb, html.peakMb, json.peakMb), 'MB', {
  atMost: 400,
})

const put = ({root}: {root: string}) => job('store', 'put', 'baseline.json', '--store', root)
const {fresh, full} = await compare({fresh: put(empty), full: put(await storeOf(10_000))}, 9)
figure('put into a new store', fresh.ms, 'ms')
figure('put into a store of 10,000 revisions', full.ms / fresh.ms, 'x new', {atMost: 2})
figure('put into a store of 10,000 revisions, CPU time', full.cpuMs / fresh.cpuMs, 'x new')
