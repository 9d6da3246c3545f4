import {readdirSync, statSync} from 'node:fs'
import {join} from 'node:path'
import {CliError, messageOf} from '@terminal221b/contracts'
import {SKILL_FILE} from '@terminal221b/kit/config'
import {digestOf} from '@terminal221b/kit/digest'
import {readInputFile} from '@terminal221b/kit/files'
import {decodeText, isBinary, KB} from '@terminal221b/kit/text'
import {isSecretFile} from '@terminal221b/kit/workspace'
import {parse} from 'yaml'

const NAME = /^[\w-]{1,64}$/
const FRONT_MATTER = /^---[ \t]*\n((?:.*\n)*?)---[ \t]*(?:\n|$)/
const MAX_FILE_BYTES = 256 * KB
const MAX_FILES = 2000

export interface SkillPlace {
  /** Its folder's. */
  readonly name: string
  readonly folder: string
  readonly owner: 'user' | 'project'
  /** The files of a project's skill, as they were trusted. */
  readonly digests?: ReadonlyMap<string, string>
}

export interface Skill extends SkillPlace {
  /** One line. */
  readonly description: string
  readonly instructions: string
  /** The paths of its other files. */
  files(): string[]
  /** Throws `not_found` unless the path is one of `files`. */
  read(path: string): string
}

function textOf({folder, digests}: SkillPlace, path: string): string {
  const file = join(folder, path)
  if (!statSync(file).isFile()) throw new CliError('invalid_input', `${path} is not a regular file.`)
  const bytes = readInputFile(file, MAX_FILE_BYTES)
  if (digests && digests.get(path) !== digestOf(bytes))
    throw new CliError('stale', `${path} has changed since it was trusted.`)
  if (isBinary(bytes)) throw new CliError('invalid_input', `${path} is binary.`)
  return decodeText(bytes).replaceAll('\r\n', '\n')
}

/** No link inside a skill is followed, so it shows nothing from elsewhere. */
function regularFiles(folder: string): string[] {
  const files: string[] = []
  const folders = ['']
  for (const parent of folders) {
    for (const entry of readdirSync(join(folder, parent), {withFileTypes: true})) {
      if (entry.isFile()) files.push(parent + entry.name)
      else if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) folders.push(`${parent}${entry.name}/`)
    }
    if (files.length > MAX_FILES) break
  }
  return files
}

function descriptionIn(frontMatter: string): string | undefined {
  try {
    const description: unknown = parse(frontMatter, {logLevel: 'error'})?.description
    return typeof description === 'string' ? description : undefined
  } catch (error) {
    // People write colons in a description without quoting it, and other agents accept that.
    const line = /^description: +([^"'|>\s].*)/m.exec(frontMatter)?.[1]
    if (line) return line
    const reason = messageOf(error).split('\n')[0]?.replace(/:$/, '')
    throw new CliError('invalid_input', `its front matter is not YAML (${reason}).`)
  }
}

export function readSkill(place: SkillPlace): Skill {
  const {name, folder, digests} = place
  if (!NAME.test(name))
    throw new CliError('invalid_input', "a skill's folder is named with 1 to 64 of a-z, 0-9, - and _.")
  const text = textOf(place, SKILL_FILE)
  const [head = '', frontMatter = ''] = FRONT_MATTER.exec(text) ?? []
  const instructions = text.slice(head.length).trim()
  if (!instructions) throw new CliError('invalid_input', `${SKILL_FILE} holds no instructions.`)
  const description = descriptionIn(frontMatter) ?? instructions.split('\n', 1).join('').replace(/^#+/, '')
  const files = (): string[] =>
    [...(digests?.keys() ?? regularFiles(folder))].filter((path) => path !== SKILL_FILE && !isSecretFile(path)).sort()
  return {
    ...place,
    description: description.trim().replace(/\s+/g, ' '),
    instructions,
    files,
    read(path) {
      if (files().includes(path)) return textOf(place, path)
      throw new CliError('not_found', `The skill ${name} has no file ${path}.`, ['Load the skill to see its files.'])
    },
  }
}
