import {existsSync} from 'node:fs'
import {join} from 'node:path'
import type {Workspace} from '@terminal221b/contracts'
import {outputFolder} from '@terminal221b/kit/storage'
import {TASKS_FOLDER} from './contract.ts'

/** Writes a file in the tasks folder. A link on the way is refused. */
export async function saveRecord(workspace: Workspace, path: string, text: string): Promise<void> {
  outputFolder(join(workspace.root, TASKS_FOLDER)).replace(join(workspace.root, await workspace.locate(path)), text)
}

export async function hideTasksFromGit(workspace: Workspace): Promise<void> {
  const path = `${TASKS_FOLDER}/.gitignore`
  if (!existsSync(join(workspace.root, path))) await saveRecord(workspace, path, '*\n')
}
