// A command's output quotes files, and a value is often a secret only in a file of some kind.

export interface Quoted {
  readonly path: string
  readonly text: string
}

/** Stands for a settings file whose name the text does not give. */
export const SOME_SETTINGS = 'output.conf'
const DIFF_HEADER = /^(?:diff --(?:git a\/.{1,400} b\/|cc )|(?:---|\+\+\+) (?:[ab]\/)?)(?!\/dev\/null)([^\t]{1,400})/
/** `path:12:`, `path-12-` or `path:`, after a revision if it is `git grep`. */
const GREP_ROW =
  /^(?:[\w~^./@{}-]{1,80}:(?=[\w./@-]{1,300}\.\w{1,12}[:-]))??([\w./@-]{0,300}?\.\w{1,12})(?:-\d{1,7}-|:(?:\d{1,7}:)?)/
/** A line number, `git blame`'s columns or a diff's mark. */
const MARGIN = /^(?:\^?[\da-f]{7,40} [^\n]{0,200}?\d\) | {0,8}\d{1,7}[\t:-]|[-+<>])/
const SETTING = /^[ \t-]{0,40}(?:export )?[\w.-]{2,96} ?[=:] ?[^\s(]{6,1024}(?<![,;])(?: +#.{0,200})?$/
const COLOUR = /\x1b\[[\d;]{0,24}[mK]/g // eslint-disable-line no-control-regex

/** A row of a diff by words as it was and as it is, and as a row of a plain diff that only looks like one. */
function sidesOf(row: string): string[] {
  const removed = /\[-(.{1,200}?)-\]/g
  const added = /\{\+(.{1,200}?)\+\}/g
  return [row.replace(added, '').replace(removed, '$1'), row.replace(removed, '').replace(added, '$1'), row.slice(1)]
}

/** What a diff or a search shows of each file, under that file's path, without the margin. */
export function quotedFiles(output: string): Quoted[] {
  const rowsByPath = new Map<string, string[]>()
  const take = (path: string, row: string): void => {
    if (!rowsByPath.get(path)?.push(row)) rowsByPath.set(path, [row])
  }
  let changed: string | undefined
  for (const row of output.replace(COLOUR, '').split(/\r?\n/)) {
    const header = DIFF_HEADER.exec(row)
    if (header) changed = header[1]?.replace(/^"(?:[ab]\/)?|"$/g, '')
    else if (changed && /\[-|\{\+/.test(row)) for (const side of sidesOf(row)) take(changed, side)
    else if (changed && /^[-+ ]/.test(row)) take(changed, row.slice(1))
    else {
      if (/^commit /.test(row)) changed = undefined
      const [margin, path] = GREP_ROW.exec(row) ?? []
      if (margin && path) take(path, row.slice(margin.length))
      const bare = row.replace(MARGIN, '')
      if (SETTING.test(bare)) take(SOME_SETTINGS, bare)
    }
  }
  return Array.from(rowsByPath, ([path, rows]) => ({path, text: `${rows.join('\n')}\n`}))
}
