import type {FileType} from '../../code/languages.ts'
import type {Match, RunnableRule} from '../../code/rule.ts'
import type {FlowLanguage} from '../ir.ts'
import {Project} from '../link/project.ts'
import type {ProjectFile} from '../link/source-module.ts'
import {lowerFile} from '../lower/index.ts'
import {Library} from '../models/library.ts'
import type {Model} from '../models/model.ts'
import {type Candidate, Reporter} from '../report/candidates.ts'
import {mergeCandidates} from '../report/merge.ts'
import type {Solver} from '../solve/run.ts'
import {WorklistSolver} from '../solve/solver.ts'
import {type IndexedFile, REPORT} from './staleness.ts'

export interface ModelsAndRules {
  readonly models: readonly Model[]
  readonly rules: readonly RunnableRule[]
}

type Libraries = Partial<Record<FlowLanguage, Library>>

const indexed = new WeakMap<ModelsAndRules['models'], WeakMap<ModelsAndRules['rules'], Libraries>>()

/** Indexing the models takes longer than following a small file's data, so the next analysis may use the same index. */
function librariesOf({models, rules}: ModelsAndRules): Libraries {
  const byRules = indexed.get(models) ?? new WeakMap<ModelsAndRules['rules'], Libraries>()
  const libraries = byRules.get(rules) ?? {}
  indexed.set(models, byRules.set(rules, libraries))
  return libraries
}

/** Follows the data of a project, one file's functions at a time. */
export class Analysis {
  readonly project: Project
  readonly #solver: Solver
  readonly #reporter: Reporter

  constructor(
    files: ReadonlyMap<string, ProjectFile>,
    manifests: ReadonlyMap<string, string>,
    knowledge: ModelsAndRules,
    characters: number,
  ) {
    const libraries = librariesOf(knowledge)
    this.project = new Project(files, manifests)
    this.#solver = new WorklistSolver(
      this.project,
      (language) => (libraries[language] ??= new Library(language, knowledge.models, knowledge.rules)),
      characters,
    )
    this.#reporter = new Reporter(this.#solver)
  }

  matchesAtTopOf(path: string): Match[] {
    const module = this.project.module(path)
    return module ? this.#solver.summaryOf(this.#solver.frameOf(module)).matches : []
  }

  of(path: string): Required<Pick<IndexedFile, 'candidates' | 'cutShort'>> {
    const module = this.project.module(path)
    const candidates = module
      ? this.project.units.within(module.unit(REPORT), () => this.#reporter.candidatesOf(module))
      : []
    const cutShort = [...this.#solver.cutShort]
    this.#solver.cutShort.clear()
    return {candidates: [...new Map(candidates.map((each) => [JSON.stringify(each), each])).values()], cutShort}
  }
}

async function analysisOfText(
  path: string,
  type: FileType,
  text: string,
  knowledge: ModelsAndRules,
): Promise<Analysis> {
  const {module, outline} = await lowerFile(path, type, text)
  const files = new Map(module && outline ? [[path, {outline, load: () => module, read: () => text}]] : [])
  return new Analysis(files, new Map(), knowledge, text.length)
}

/** What is found in a text that is a project by itself. */
export async function analyseText(
  path: string,
  type: FileType,
  text: string,
  knowledge: ModelsAndRules,
): Promise<Candidate[]> {
  return mergeCandidates((await analysisOfText(path, type, text, knowledge)).of(path).candidates)
}

/** What pattern rules find at the top level of a text, by offset. */
export async function matchesInText(type: FileType, text: string, rules: ModelsAndRules['rules']): Promise<Match[]> {
  return (await analysisOfText('text', type, text, {models: [], rules})).matchesAtTopOf('text')
}
