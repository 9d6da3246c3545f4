import {readFile} from 'node:fs/promises'
import {join} from 'node:path'
import {CliError} from '@terminal221b/contracts'
import {decodeText} from '@terminal221b/kit/text'
import {reportIn} from '../reports.ts'
import type {ScratchFolder} from '../scratch-folder.ts'
import type {Source} from './sources.ts'

interface CompilerError {
  readonly severity: string
  readonly message: string
  readonly sourceLocation?: {file: string}
}

interface CompilerOutput {
  readonly errors?: CompilerError[]
  readonly sources?: Record<string, {ast: unknown}>
}

export interface SyntaxTrees {
  readonly version: string
  readonly trees: ReadonlyMap<string, unknown>
  /** Why each of the other files has no tree. */
  readonly rejected: ReadonlyMap<string, string>
}

function unusable(compiler: string): never {
  throw new CliError('program_failed', `The Solidity compiler ${compiler} gave no usable answer.`, [
    `Check that \`${compiler} --version\` works.`,
  ])
}

/** Through files where it can be, because on POSIX solcjs loses whatever does not fit in a pipe's buffer. */
async function exchange(scratch: ScratchFolder, compiler: string, input: string): Promise<Uint8Array> {
  if (process.platform === 'win32') return (await scratch.run(['--standard-json'], {program: compiler, input})).stdout
  scratch.write('input.json', input)
  await scratch.run(['-c', 'exec "$0" --standard-json <input.json >output.json', compiler], {program: '/bin/sh'})
  return readFile(join(scratch.folder, 'output.json'))
}

/** Asks for syntax trees alone. With no code to generate, the project's optimiser settings do not matter. */
async function compile(
  scratch: ScratchFolder,
  compiler: string,
  sources: ReadonlyMap<string, Source>,
): Promise<CompilerOutput> {
  const remappings = [...sources].flatMap(([path, {imports}]) =>
    [...imports].filter(([name]) => !name.startsWith('.')).map(([name, target]) => `${path}:${name}=${target}`),
  )
  const input = JSON.stringify({
    language: 'Solidity',
    sources: Object.fromEntries(Array.from(sources, ([path, {text}]) => [path, {content: text}])),
    settings: {remappings, outputSelection: {'*': {'': ['ast']}}},
  })
  const stdout = await exchange(scratch, compiler, input)
  // solcjs prints a notice first.
  const json = stdout.subarray(stdout.indexOf('{'.charCodeAt(0)))
  return reportIn<CompilerOutput>(json, 'sources') ?? reportIn<CompilerOutput>(json, 'errors') ?? unusable(compiler)
}

function reasonFor({message}: CompilerError, version: string): string {
  if (message.startsWith('Source file requires different compiler')) return `asks for a solc other than ${version}`
  if (message.startsWith('Source "')) return 'imports a file that is not in the project; install its dependencies'
  return `does not compile with solc ${version}`
}

/** One bad file makes the compiler refuse them all, so it is set aside, with its importers, and the rest are retried. */
export async function syntaxTrees(
  scratch: ScratchFolder,
  compiler: string,
  all: ReadonlyMap<string, Source>,
): Promise<SyntaxTrees> {
  const banner = await scratch.run(['--version'], {program: compiler})
  const version = /\d+\.\d+\.\d+/.exec(decodeText(banner.stdout))?.[0] ?? unusable(compiler)
  const sources = new Map(all)
  const rejected = new Map<string, string>()
  const reject = (path: string, reason: string): void => {
    if (sources.delete(path)) rejected.set(path, reason)
  }

  while (sources.size > 0) {
    const output = await compile(scratch, compiler, sources)
    const errors = output.errors?.filter(({severity}) => severity === 'error') ?? []
    if (errors.length === 0) {
      return {version, rejected, trees: new Map([...sources.keys()].map((path) => [path, output.sources?.[path]?.ast]))}
    }
    const before = sources.size
    for (const error of errors) reject(error.sourceLocation?.file ?? '', reasonFor(error, version))
    if (sources.size === before) unusable(compiler)
    for (const bad of rejected.keys()) {
      for (const [path, {imports}] of sources) {
        if ([...imports.values()].includes(bad))
          reject(path, `imports ${bad}, which does not compile with solc ${version}`)
      }
    }
  }
  return {version, rejected, trees: new Map()}
}
