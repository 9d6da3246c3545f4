import {existsSync, readdirSync} from 'node:fs'
import {basename, join} from 'node:path'
import {CliError, counted, type RunContext, type Tool} from '@terminal221b/contracts'
import {sha256Hex} from '@terminal221b/kit/digest'
import {readInputFile} from '@terminal221b/kit/files'
import {dataFiles} from '@terminal221b/kit/storage'
import {decodeText, formatBytes, KB, MB} from '@terminal221b/kit/text'
import {shortened} from '../text/display.ts'

const NAME = /^\w[\w .-]{0,63}$/
const SUFFIX = '.md'
const MAX_NOTE_BYTES = 32 * KB
/** The user may have written a longer one. */
const MAX_READ_BYTES = MB
const GIST_LENGTH = 100

/** Named so that a person can find it, and so that two projects of one name do not share it. */
export function notesFolder({directories, workspace: {root}}: Pick<RunContext, 'directories' | 'workspace'>): string {
  const name = basename(root)
    .replace(/[^\w.-]/g, '_')
    .slice(0, 40)
  return join(directories.data, 'memory', `${name}-${sha256Hex(root).slice(0, 12)}`)
}

const withName = (more: Record<string, object> = {}): Tool['input'] => ({
  type: 'object',
  required: ['name', ...Object.keys(more)],
  properties: {name: {type: 'string', description: 'Such as build-and-test'}, ...more},
})

/** Notes outlast the session and reach later ones, so changing one is asked for like any tool that acts outside. */
export function memoryTools(context: RunContext, onChange: (note: string) => void): Record<string, Tool> {
  const folder = notesFolder(context)
  const files = dataFiles(context.directories)
  const textAt = (path: string): string => decodeText(readInputFile(path, MAX_READ_BYTES))

  function pathOf(name: string, mustExist = true): string {
    const stem = name.replace(/\.md$/, '')
    if (!NAME.test(stem)) throw new CliError('invalid_input', "A note's name is 1 to 64 letters, digits and hyphens.")
    const path = join(folder, stem + SUFFIX)
    if (mustExist && !existsSync(path)) throw new CliError('not_found', `There is no note named "${name}".`)
    return path
  }

  const list: Tool = {
    description: 'List the notes, each with how it starts.',
    input: {type: 'object', properties: {}},
    access: 'read',
    label: () => '',
    run() {
      const entries = existsSync(folder) ? readdirSync(folder, {withFileTypes: true}) : []
      const names = entries.flatMap((entry) => (entry.isFile() && entry.name.endsWith(SUFFIX) ? entry.name : [])).sort()
      const rows = names.map((name) => {
        // Half a secret would not be recognised, so the whole note is redacted before it is cut.
        const {text} = context.outbound.redact(textAt(join(folder, name)), name)
        return `${basename(name, SUFFIX)}: ${shortened(text, GIST_LENGTH)}`
      })
      return {output: rows.join('\n') || 'There are no notes yet.', summary: counted(rows.length, 'note')}
    },
  }
  const read: Tool<{name: string}> = {
    description: 'Read a note.',
    input: withName(),
    access: 'read',
    label: ({name}) => name,
    run: ({name}) => ({output: textAt(pathOf(name))}),
  }
  const write: Tool<{name: string; content: string}> = {
    description: 'Make a note, or replace one whole.',
    input: withName({content: {type: 'string', minLength: 1}}),
    label: ({name}) => name,
    run({name, content}) {
      const path = pathOf(name, false)
      if (Buffer.byteLength(content) > MAX_NOTE_BYTES)
        throw new CliError('limit_exceeded', `A note holds ${formatBytes(MAX_NOTE_BYTES)} at most.`, ['Split it.'])
      files.replace(path, `${context.outbound.redact(content).text.trimEnd()}\n`)
      onChange(basename(path))
      return {output: 'Saved.', summary: 'saved'}
    },
  }
  const remove: Tool<{name: string}> = {
    description: 'Delete a note.',
    input: withName(),
    label: ({name}) => name,
    run({name}) {
      const path = pathOf(name)
      files.remove(path)
      onChange(basename(path))
      return {output: 'Deleted.', summary: 'deleted'}
    },
  }
  return {memory_list: list, memory_read: read, memory_write: write, memory_delete: remove}
}
