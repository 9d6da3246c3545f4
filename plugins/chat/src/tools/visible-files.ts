// What the model's tools may see. One rule serves read, list and search, so that none shows what another refuses.
import {CliError, type Redaction, type RunContext} from '@terminal221b/contracts'
import {digestOf} from '@terminal221b/kit/digest'
import {decodeText, formatBytes, isBinary, MB} from '@terminal221b/kit/text'
import {DEPENDENCY_FOLDERS, isSecretFile} from '@terminal221b/kit/workspace'

export const MAX_FILE_BYTES = 16 * MB

const SECRET = 'an env or key file'

export interface ShownFile {
  readonly path: string
  /** Redacted as a whole, with its line numbers kept. */
  readonly text: string
  readonly digest: string
  readonly redactions: Redaction[]
}

const isWithin = (path: string, folder: string): boolean => folder === '.' || `${path}/`.startsWith(`${folder}/`)

/**
 * The files at or under a path. The walk starts at the root, so naming an ignored folder does not open it. A dependency
 * folder is the exception: git ignores it for its bulk, not for its secrets.
 */
export async function visibleFiles(
  name: string,
  {workspace}: RunContext,
  evenIfGitIgnored = false,
): Promise<{path: string; files: string[]}> {
  const path = await workspace.locate(name)
  const parts = path.split('/')
  const refuse = (what: string): CliError =>
    new CliError('path_refused', `${path} is ${what}, so it is not shown to a model.`)
  if (parts.some((part) => part.toLowerCase() === '.git')) throw refuse("git's own")
  if (isSecretFile(path)) throw refuse(SECRET)
  const isDependency = parts.some((part) => DEPENDENCY_FOLDERS.has(part))
  const {files, skipped} = await workspace.walk({
    gitignore: !evenIfGitIgnored && !isDependency,
    exclude(candidate, candidateName, isFolder) {
      if (isWithin(path, candidate)) return undefined
      if (!isWithin(candidate, path)) return 'elsewhere'
      if (isFolder) return candidateName === 'node_modules' ? 'a dependency folder' : undefined
      return isSecretFile(candidate) ? SECRET : undefined
    },
  })
  const obstacle = skipped.find((row) => isWithin(path, row.path.replace(/\/$/, '')))
  if (obstacle) throw refuse(obstacle.reason === 'ignored' ? 'excluded by an ignore file' : obstacle.reason)
  if (files.length === 0 && !skipped.some((row) => isWithin(row.path, path))) {
    // Either it is an empty folder, or this throws `not_found`.
    await workspace.walk({paths: [path], exclude: () => 'elsewhere'})
  }
  return {path, files}
}

export async function readShown(name: string, context: RunContext, evenIfGitIgnored = false): Promise<ShownFile> {
  const {path, files} = await visibleFiles(name, context, evenIfGitIgnored)
  if (files[0] !== path) throw new CliError('invalid_input', `${path} is a folder.`, ['List it instead.'])
  const bytes = await context.workspace.read(path, MAX_FILE_BYTES + 1)
  if (isBinary(bytes)) throw new CliError('invalid_input', `${path} is binary.`)
  if (bytes.length > MAX_FILE_BYTES) {
    throw new CliError('limit_exceeded', `${path} is larger than the limit of ${formatBytes(MAX_FILE_BYTES)}.`, [
      'Take the part that matters with a shell command.',
    ])
  }
  const text = decodeText(bytes)
  await context.outbound.learnSecrets({about: text})
  return {path, digest: digestOf(bytes), ...context.outbound.redact(text, path)}
}

/** A pattern without a slash is matched against the name alone. One with it, from the root or from `folder`. */
export async function matching(files: readonly string[], folder: string, glob?: string): Promise<readonly string[]> {
  if (!glob) return files
  const {default: picomatch} = await import('picomatch')
  const matches = picomatch(glob, {dot: true, basename: !glob.includes('/')})
  return files.filter((file) => matches(file) || (folder !== '.' && matches(file.slice(folder.length + 1) || file)))
}

export const linesIn = (text: string): string[] => (text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/))
