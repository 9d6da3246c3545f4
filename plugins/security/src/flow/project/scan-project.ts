import {hash} from 'node:crypto'
import type {ScanReport, ScanRequest} from '@terminal221b/contracts'
import {decodeText} from '@terminal221b/kit/text'
import {CODE_RULES} from '../../code/rules/index.ts'
import {readSource} from '../../code/source-files.ts'
import type {Outline} from '../link/outline.ts'
import type {ProjectFile} from '../link/source-module.ts'
import {MODELS} from '../models/index.ts'
import type {Model} from '../models/model.ts'
import type {Candidate} from '../report/candidates.ts'
import {mergeCandidates} from '../report/merge.ts'
import {Analysis} from './analyse.ts'
import {lowerAll} from './lower-all.ts'
import {type LoweringResult, unpack} from './lower-share.ts'
import {type ProjectSources, sourcesOf} from './sources.ts'
import {extendedGraph, type Index, type IndexedFile, staleFiles} from './staleness.ts'
import {idOf, keyOf, Store} from './store.ts'

export interface FlowSettings {
  readonly custom: readonly Model[]
  /** Changes with the code of the analysis. */
  readonly version: string
  readonly cacheFolder?: string
}

/** Plain data, which a thread can be given. */
export type FlowRequest = FlowSettings & Pick<ScanRequest, 'root' | 'files' | 'related' | 'changedLines'>
export type FlowReport = Required<Pick<ScanReport, 'skipped' | 'failed'>> & {readonly candidates: Candidate[]}

/** Is told how much is done, from 0 to 1, and lets other work run. */
type Pause = (done: number) => Promise<void> | undefined
type FlowOptions = FlowRequest & {readonly pause: Pause}

const sizeOf = (sources: ProjectSources['sources']): number => sources.reduce((sum, {size}) => sum + size, 0)
/** Of such a project, only the code in hand is kept in memory. */
const isLarge = (sources: ProjectSources['sources']): boolean => sizeOf(sources) > 12_000_000

/** An entry that the index promised has gone from the store. */
class LostEntry extends Error {}

/** What is known of each file, from the index, the store, or by lowering it. */
async function loweredFiles(
  {sources}: ProjectSources,
  {version, pause}: FlowOptions,
  store?: Store,
  known = new Map<string, IndexedFile>(),
): Promise<Map<string, LoweringResult>> {
  const found = new Map<string, LoweringResult>()
  const jobs = sources.filter(({path, digest}) => {
    if (!store) return true
    const key = keyOf(version, path, digest)
    const indexed = known.get(path)
    const entry = indexed?.id === idOf(key) || known.size === 0 ? undefined : store.get(key)
    if (indexed?.id === idOf(key)) found.set(path, {path, key, outline: indexed.outline, skipped: indexed.skipped})
    else if (entry) found.set(path, {path, key, ...unpack(entry).head})
    return !found.has(path)
  })
  const plain = jobs.map(({path, file, type, size}) => ({path, file, type, size}))
  for (const done of await lowerAll(plain, {version, storeFolder: store?.folder}, isLarge(sources), (count) =>
    pause(count / jobs.length / 2),
  )) {
    found.set(done.path, done)
  }
  return found
}

function projectFile(
  {key, module, packed}: LoweringResult,
  outline: Outline,
  file: string,
  store?: Store,
): ProjectFile {
  return {
    outline,
    read: () => decodeText(readSource(file).bytes ?? new Uint8Array()),
    load() {
      const entry = module || packed ? undefined : store?.get(key)
      if (!module && !packed && !entry) throw new LostEntry()
      return module ?? JSON.parse(packed ?? unpack(entry ?? '').packed)
    },
  }
}

async function indexOf(input: ProjectSources, options: FlowOptions, store?: Store, earlier?: Index): Promise<Index> {
  const known = new Map(earlier?.files)
  const lowered = await loweredFiles(input, options, store, known)
  const files = new Map<string, ProjectFile>()
  const edited = new Map<string, {before: Outline; after: Outline}>()
  for (const {path, file} of input.sources) {
    const done = lowered.get(path)
    if (!done?.outline) continue
    files.set(path, projectFile(done, done.outline, file, store))
    const {id, outline} = known.get(path) ?? {}
    if (outline && id !== idOf(done.key)) edited.set(path, {before: outline, after: done.outline})
  }
  const {custom} = options
  const setting = store ? hash('sha256', JSON.stringify([[...files.keys()], [...input.manifests], custom])) : ''
  const {stale, graph} =
    earlier?.setting === setting
      ? staleFiles(earlier, edited)
      : {stale: new Set(files.keys()), graph: {keys: [], needs: []}}
  if (
    earlier &&
    stale.size === 0 &&
    [...lowered.values()].every(({path, key}) => known.get(path)?.id === idOf(key)) &&
    known.size === lowered.size
  )
    return earlier

  const analysis = new Analysis(
    files,
    input.manifests,
    {models: custom.length > 0 ? [...custom, ...MODELS] : MODELS, rules: CODE_RULES},
    sizeOf(input.sources),
  )
  const releases = isLarge(input.sources)
  const indexed: [string, IndexedFile][] = []
  for (const {path} of input.sources) {
    const {key, outline, skipped} = lowered.get(path) ?? {}
    if (key === undefined) continue
    const {candidates, cutShort} = stale.has(path) ? analysis.of(path) : (outline && known.get(path)) || {}
    indexed.push([path, {id: idOf(key), outline, skipped, candidates, cutShort}])
    if (releases && stale.has(path)) analysis.project.module(path)?.release()
    await options.pause(0.5 + indexed.length / lowered.size / 2)
  }
  return {setting, files: indexed, graph: store ? extendedGraph(graph, analysis.project.units) : graph}
}

/** Fewer files are lowered again about as fast as a cache is read. */
const FILES_WORTH_A_CACHE = 20

/** Follows data through all of the sources. With a cache, it redoes only what has changed since the last time. */
export async function scanProject(request: FlowRequest, pause: Pause): Promise<FlowReport> {
  const {cacheFolder, version} = request
  const options = {...request, pause}
  const {skipped, failed, ...input} = await sourcesOf(request, () => pause(0))
  const wanted =
    cacheFolder !== undefined && input.sources.length >= FILES_WORTH_A_CACHE ? new Store(cacheFolder) : undefined
  const store = wanted?.open() ? wanted : undefined
  const earlier = (store?.readIndex(version) ?? undefined) as Index | undefined
  const index = await indexOf(input, options, store, earlier).catch((error: unknown) => {
    if (error instanceof LostEntry) return indexOf(input, options).finally(() => store?.writeIndex(version, null))
    throw error
  })
  if (store && index !== earlier && index.setting) {
    store.writeIndex(version, index)
    store.prune(new Set(index.files.map(([, {id}]) => id)))
  }
  const candidates = index.files.flatMap(([, {candidates = []}]) => candidates)
  for (const [path, file] of index.files) {
    if (file.skipped) skipped.push({path, reason: file.skipped})
    for (const [path, reason] of file.cutShort ?? []) skipped.push({path, reason})
  }
  return {candidates: mergeCandidates(candidates, request.changedLines), skipped, failed}
}
