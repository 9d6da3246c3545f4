// No mount can guard a repository that does not exist yet. So if a command made one with hooks, or with config that
// could run a program, those are renamed, and the user is told.
import {basename, join, relative, resolve} from 'node:path'
import {textOf} from '../../git/folders.ts'
import {type Disk, flatMapAll, isWithin, namesIn} from '../../storage/disk.ts'
import {asideFor, type Correction} from '../corrections.ts'
import {isHarmless} from './config-rules.ts'
import {gitFoldersIn, type GitGuards} from './guards.ts'

const SECTION = /^\[(\w+)(?: "([^"\\]*)")?\]$/
const SETTING = /^\s*(\w+) = ([^\\"]*)$/

/** Only lines as git itself writes them are understood. */
function isPlain(text: string, folder: string, areas: readonly string[]): boolean {
  let section = ''
  return text.split('\n').every((line) => {
    const header = SECTION.exec(line)
    if (header) section = header.slice(1).filter(Boolean).join('.')
    if (header || line === '') return true
    const [, name, value = ''] = SETTING.exec(line) ?? []
    const key = `${section}.${name}`
    if (key === 'core.worktree') return areas.some((area) => isWithin(resolve(folder, value), area))
    return name !== undefined && (key === 'core.bare' || isHarmless(key, value))
  })
}

async function armedFiles(folder: string, areas: readonly string[], disk: Disk): Promise<string[]> {
  const hooks = join(folder, 'hooks')
  const [configs, inHooks] = await Promise.all([
    flatMapAll([join(folder, 'config'), join(folder, 'config.worktree')], async (path) => {
      const [file, text] = await Promise.all([disk.measure(path), textOf(path, disk)])
      const isEmpty = !file || (file.isFile && file.size === 0)
      return isEmpty || (text !== '' && isPlain(text, folder, areas)) ? [] : [path]
    }),
    namesIn(hooks, disk),
  ])
  return [...configs, ...(inHooks.some((hook) => !hook.endsWith('.sample')) ? [hooks] : [])]
}

export async function disarmedRepositories(
  root: string,
  repositories: readonly string[],
  {areas, gitFolders}: GitGuards,
  disk: Disk,
): Promise<Correction[]> {
  const made = (await gitFoldersIn(areas, repositories, disk)).filter((folder) => !gitFolders.includes(folder))
  const armed = await flatMapAll(made, (folder) => armedFiles(folder, areas, disk))
  return Promise.all(
    armed.map(async (path) => {
      const aside = await asideFor(path, disk)
      const warning = `The command wrote ${relative(root, path)}, which git would obey. It was renamed to ${basename(aside)}.`
      return {path, aside, warning}
    }),
  )
}
