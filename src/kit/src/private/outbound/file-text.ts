import type {FileBlock} from '@terminal221b/contracts/records/message'

/** A file as a model reads it. The tag holds part of the file's own digest, so the file cannot close it early. */
export function fileAsText({path, digest, lines, text}: FileBlock, numberLines: boolean): string {
  // A journal keeps no file's text, so a restored conversation has none.
  if (text === undefined) return `(The file ${JSON.stringify(path)} was shown here, and is no longer included.)`
  const tag = `file-${digest.slice(-8)}`
  const range = lines ? ` lines="${lines.first}-${lines.last}"` : ''
  const rows = text.replace(/\r?\n$/, '').split(/\r?\n/)
  const body = numberLines ? rows.map((row, index) => `${(lines?.first ?? 1) + index}\t${row}`) : rows
  return `<${tag} path=${JSON.stringify(path)}${range}>\n${body.join('\n')}\n</${tag}>`
}
