import type {ApprovalSubject} from '@terminal221b/contracts'

/** The same for two questions about the very same effect. */
function keyOf(subject: ApprovalSubject): string {
  if (subject.kind === 'write')
    return JSON.stringify(subject.files.map(({path, before, after}) => [path, before, after]))
  return JSON.stringify(
    subject.kind === 'command' ? {command: subject.command} : {name: subject.name, input: subject.input},
  )
}

/** What the user has approved in this turn. An agent that asks first and then has us do the same costs one answer. */
export class Grants {
  readonly #keys = new Set<string>()

  add(subject: ApprovalSubject): void {
    this.#keys.add(keyOf(subject))
  }

  /** Whether it was approved. Each approval holds once. */
  use(subject: ApprovalSubject): boolean {
    return this.#keys.delete(keyOf(subject))
  }
}
