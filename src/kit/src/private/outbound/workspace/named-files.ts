import type {LearnRequest, RunContext} from '@terminal221b/contracts'
import {isSettingsFile} from '../../secrets/detectors/assignment-syntax.ts'
import {decodeText, isBinary} from '../../text/decode.ts'
import {MB} from '../../text/sizes.ts'
import {isSecretFile} from '../../workspace/secret-files.ts'
import type {Redactor} from '../redactor.ts'

const MAX_NAMED = 8
const MAX_VERSION_BYTES = 16 * MB
/** As in `git show HEAD~2:config/database.yml`. */
const VERSION = /^(?:\w[\w~^./@{}-]{0,200})?:(?:\d:)?([\w.][^:]{0,400})$/

/** A file outside the workspace, or an old version of one, is printed with nothing to say what kind of file it is. */
export async function learnFromNamedFiles(
  {command, output}: NonNullable<LearnRequest['ran']>,
  redactor: Redactor,
  context: RunContext,
): Promise<void> {
  const words = [...new Set(command.split(/[\s"'|;&<>()=]+/))]
  const versions = words.includes('git')
    ? words.filter((word) => !word.startsWith('-') && VERSION.test(word)).slice(0, MAX_NAMED)
    : []
  const pathOf = (word: string): string => VERSION.exec(word)?.[1] ?? word
  // A word with no dot, such as `env` or `config`, is more often a program or its command.
  const settings = words
    .map(pathOf)
    .filter((path) => path.includes('.') && (isSettingsFile(path) || isSecretFile(path)))
  for (const path of settings.slice(0, MAX_NAMED)) redactor.learn(output, path)

  if (versions.length === 0 || context.workspace.remote || !context.processes.find('git')) return
  const {tryGit} = await import('../../git/queries.ts')
  for (const version of versions) {
    const {status, stdout} = await tryGit(context, ['cat-file', 'blob', version])
    if (status === 0 && stdout.length <= MAX_VERSION_BYTES && !isBinary(stdout))
      redactor.learn(decodeText(stdout), pathOf(version))
  }
}
