import {statSync} from 'node:fs'
import {resolve} from 'node:path'
import {CliError, type RunContext} from '@terminal221b/contracts'
import type {ChatInput} from '@terminal221b/contracts/commands/chat'
import {writablePath} from '@terminal221b/kit/sandbox'

/** The folders of --add-dir, from where the user stands. */
export async function addedFolders(
  {addDir = [], ssh}: ChatInput,
  {env, directories, workspace}: RunContext,
): Promise<string[]> {
  if (ssh !== undefined)
    throw new CliError('usage', '--add-dir works only on this machine, and not with --ssh.', [
      'Name a --remote-dir that holds both folders.',
    ])
  // The project's config may not be read before it is offered for trust. The gate checks against it for each command.
  const machine = {env, directories, workspace, config: {}}
  return Promise.all(
    addDir.map(async (given) => {
      const path = resolve(given.replace(/^~(?=\/|$)/, () => directories.home))
      if (statSync(path, {throwIfNoEntry: false})?.isDirectory()) return writablePath(path, machine)
      throw new CliError('not_found', `--add-dir: ${given} is not a folder.`, ['Check the path, or create it first.'])
    }),
  )
}
