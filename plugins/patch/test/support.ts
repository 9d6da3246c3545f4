import {lstatSync, readdirSync, readFileSync} from 'node:fs'
import {join, relative} from 'node:path'
import {createTwoFilesPatch} from 'diff'
import type {Project} from '../../../test/support/cli.ts'

export const text = (...lines: string[]) => lines.map((line) => `${line}\n`).join('')
export const numbered = (count: number) => text(...Array.from({length: count}, (_, index) => `line ${index + 1}`))

/** A true diff. A missing side makes or deletes the file. */
export function diffOf(path: string, before: string | undefined, after: string | undefined) {
  const [from, to] = [before === undefined ? '/dev/null' : `a/${path}`, after === undefined ? '/dev/null' : `b/${path}`]
  return createTwoFilesPatch(from, to, before ?? '', after ?? '', undefined, undefined, {context: 3}).replace(
    /^=+\n/,
    '',
  )
}

export const fenced = (diff: string) => `Here is the change.\n\n\`\`\`diff\n${diff}\`\`\`\n`

/** Every entry under a folder: a file's mode and bytes, or that it is something else. */
export function treeOf(root: string) {
  const entries = readdirSync(root, {recursive: true, withFileTypes: true}).map((entry) => {
    const path = join(entry.parentPath, entry.name)
    const content = entry.isFile()
      ? `${(lstatSync(path).mode & 0o777).toString(8)} ${readFileSync(path, 'latin1')}`
      : 'no file'
    return [relative(root, path), content]
  })
  return Object.fromEntries(entries)
}

export const apply = (project: Project, diff: string, ...flags: string[]) =>
  project.json(['patch', 'apply', '-', '--yes', ...flags], {input: diff})

export const writeEvents = (project: Project) =>
  project
    .journals()
    .flat()
    .filter(({kind}) => kind.startsWith('write.'))

export const refusalOf = (work: Promise<unknown>) =>
  work.then(
    () => Promise.reject(new Error('It was not refused.')),
    (error) => error,
  )
