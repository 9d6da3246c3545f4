import {existsSync, readdirSync, statSync} from 'node:fs'
import {basename, join} from 'node:path'
import {CliError, counted, messageOf, type RunContext} from '@terminal221b/contracts'
import {
  isTrusted,
  projectConfigPath,
  projectSkills,
  readConfigFile,
  SKILL_FILE,
  skillFolders,
} from '@terminal221b/kit/config'
import type {Skill, SkillPlace} from './skill.ts'

export interface FoundSkills {
  /** By name. */
  readonly skills: Skill[]
  /** Why others are left out. */
  readonly problems: string[]
}

export const userSkillsFolder = ({directories}: Pick<RunContext, 'directories'>): string =>
  join(directories.config, 'skills')

/** The user's own may be links, as into a folder of dotfiles. */
function userPlaces(context: RunContext): SkillPlace[] {
  const folder = userSkillsFolder(context)
  const names = statSync(folder, {throwIfNoEntry: false})?.isDirectory() ? readdirSync(folder) : []
  return names.flatMap((name) =>
    existsSync(join(folder, name, SKILL_FILE)) ? {name, folder: join(folder, name), owner: 'user' as const} : [],
  )
}

function projectPlaces({workspace: {root}, directories}: RunContext, problems: string[]): SkillPlace[] {
  const found = projectSkills(root)
  const folders = skillFolders(found)
  problems.push(...found.problems)
  if (folders.length === 0) return []
  if (!isTrusted(directories, root, readConfigFile(projectConfigPath(root))?.digest, found)) {
    const what = `${counted(folders.length, 'skill')} in ${found.folder}`
    problems.push(`Ignoring ${what}, which is not trusted as it is now. Read it, then run: terminal221b config trust`)
    return []
  }
  return folders.map((folder) => {
    const name = basename(folder)
    const own = [...found.files].filter(([path]) => path.startsWith(`${name}/`))
    const digests = new Map(own.map(([path, digest]) => [path.slice(name.length + 1), digest]))
    return {name, folder, owner: 'project', digests}
  })
}

/** Looks afresh each time, so a project's skill that has changed is gone at once. Its name wins over the user's. */
export async function findSkills(context: RunContext): Promise<FoundSkills> {
  const problems: string[] = []
  const places = [...userPlaces(context), ...projectPlaces(context, problems)]
  if (places.length === 0) return {skills: [], problems}
  const {readSkill} = await import('./skill.ts')
  const skills = new Map<string, Skill>()
  for (const place of places) {
    try {
      skills.set(place.name, readSkill(place))
    } catch (error) {
      problems.push(`The skill in ${place.folder} is left out: ${messageOf(error)}`)
    }
  }
  return {skills: [...skills.values()].sort((a, b) => (a.name < b.name ? -1 : 1)), problems}
}

export function skillNamed(name: string, {skills, problems}: FoundSkills): Skill {
  const skill = skills.find((each) => each.name === name)
  if (skill) return skill
  const names = skills.length > 0 ? [`Use one of: ${skills.map((each) => each.name).join(', ')}.`] : []
  throw new CliError('not_found', `There is no skill named "${name}".`, [...names, ...problems])
}
