/** Secrets with no keyword are long runs of few kinds of character. */
export interface RunShape {
  readonly members: Uint8Array
  readonly shortest: number
}

export function runShape(characters: string, shortest: number): RunShape {
  const members = new Uint8Array(256)
  for (let index = 0; index < characters.length; index++) members[characters.charCodeAt(index)] = 1
  return {members, shortest}
}

/** Reads backwards from where the shortest run would end, so that most bytes are never looked at. */
function nextRun(bytes: Uint8Array, members: Uint8Array, shortest: number, from: number): number {
  let start = from
  let checked = from
  while (start + shortest <= bytes.length) {
    let at = start + shortest - 1
    while (at >= checked && members[bytes[at] ?? 0] === 1) at--
    if (at < checked) return start
    checked = start + shortest
    start = at + 1
  }
  return -1
}

/** `visit` may take more than the run, and returns where it stopped. */
export function forEachRun(bytes: Uint8Array, shape: RunShape, visit: (start: number, end: number) => number): void {
  const {members, shortest} = shape
  for (let start = nextRun(bytes, members, shortest, 0); start >= 0;) {
    let end = start + shortest
    while (end < bytes.length && members[bytes[end] ?? 0] === 1) end++
    start = nextRun(bytes, members, shortest, visit(start, end))
  }
}
