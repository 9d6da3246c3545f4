import {setImmediate} from 'node:timers/promises'
import {CliError, counted, messageOf, oneLine, type RunContext, type Tool} from '@terminal221b/contracts'
import {TimeLimit} from '@terminal221b/kit/heavy-work'
import {decodeText, isBinary, MB} from '@terminal221b/kit/text'
import {readEach} from '@terminal221b/kit/workspace'
import {linesIn, matching, MAX_FILE_BYTES, visibleFiles} from './visible-files.ts'

const MAX_MATCHES = 200
const MAX_LINE_LENGTH = 300
const BATCH_LENGTH = MB
const BATCH_TIMEOUT_MS = 2000

interface Source {
  readonly path: string
  readonly text: string
}

function compiled(pattern: string, ignoreCase?: boolean): RegExp {
  const source = pattern.replace(/^\(\?i\)/, '')
  try {
    return new RegExp(source, ignoreCase || source !== pattern ? 'mi' : 'm')
  } catch (error) {
    throw new CliError('invalid_input', `${messageOf(error)}.`, [
      'Use JavaScript syntax, and escape ( [ { to match them.',
    ])
  }
}

/** A pattern can backtrack for hours. */
function timeLimited(): <Result>(work: () => Result) => Result {
  const limit = new TimeLimit()
  return (work) => {
    try {
      return limit.run(BATCH_TIMEOUT_MS, work)
    } catch {
      throw new CliError('timeout', 'The pattern takes too long to match.', ['Simplify its repeats.'])
    }
  }
}

async function* batchesOf(
  files: readonly string[],
  unread: string[],
  {workspace, signal}: RunContext,
): AsyncGenerator<Source[]> {
  let batch: Source[] = []
  let length = 0
  for await (const [path, bytes] of readEach(workspace, files, MAX_FILE_BYTES + 1)) {
    if (bytes && isBinary(bytes)) continue
    if (!bytes || bytes.length > MAX_FILE_BYTES) unread.push(path)
    else batch.push({path, text: decodeText(bytes)})
    if ((length += bytes?.length ?? 0) < BATCH_LENGTH) continue
    yield batch
    batch = []
    length = 0
    await setImmediate(undefined, {signal})
  }
  yield batch
}

function rowsOf({path, text}: Source, pattern: RegExp): string[] {
  return linesIn(text).flatMap((line, index) => {
    const at = line.search(pattern)
    if (at === -1) return []
    const start = line.length > MAX_LINE_LENGTH ? Math.max(0, at - MAX_LINE_LENGTH / 3) : 0
    const shown = `${start > 0 ? '…' : ''}${line.slice(start, start + MAX_LINE_LENGTH)}${line.length > start + MAX_LINE_LENGTH ? '…' : ''}`
    return `${oneLine(path)}:${index + 1}: ${shown.trim()}`
  })
}

const search: Tool<{pattern: string; path?: string; glob?: string; ignoreCase?: boolean}> = {
  description: 'Find the lines that match a regular expression, in files that are not ignored.',
  input: {
    type: 'object',
    required: ['pattern'],
    properties: {
      pattern: {type: 'string', minLength: 1},
      path: {type: 'string', description: 'A file or folder'},
      glob: {type: 'string'},
      ignoreCase: {type: 'boolean'},
    },
  },
  access: 'read',
  label: ({pattern, path, glob}) => [pattern, path && `in ${path}`, glob].filter(Boolean).join(' '),
  async run(input, {context}) {
    const pattern = compiled(input.pattern, input.ignoreCase)
    const {path, files} = await visibleFiles(input.path || '.', context)
    const withinTime = timeLimited()
    const unread: string[] = []
    let rows: string[] = []
    searching: for await (const batch of batchesOf(await matching(files, path, input.glob), unread, context)) {
      for (const {path, text} of withinTime(() => batch.filter(({text}) => pattern.test(text)))) {
        // Matched again after redaction, or a pattern could guess a secret one character at a time.
        const redacted = {path, text: context.outbound.redact(text, path).text}
        rows = rows.concat(withinTime(() => rowsOf(redacted, pattern)))
        if (rows.length > MAX_MATCHES) break searching
      }
    }
    const hasMore = rows.length > MAX_MATCHES
    const remarks = [
      hasMore && '(There are more. Narrow the search.)',
      unread.length > 0 && `(Too large or unreadable, so not searched: ${unread.slice(0, 10).join(', ')})`,
    ]
    return {
      output: [rows.slice(0, MAX_MATCHES).join('\n') || 'No matches.', ...remarks].filter(Boolean).join('\n'),
      summary: hasMore ? `over ${MAX_MATCHES} matches` : counted(rows.length, 'match', 'matches'),
    }
  },
}

export default search
