/** One client, as the queue sees it. */
export interface TaskOwner {
  /** Its workspace's root. */
  readonly root: string
  /** It has a task running, or agents that one left in the background. */
  readonly isAtWork: boolean
  /** Its own earlier task is over. */
  readonly canStart: boolean
}

export interface Task<Owner> {
  readonly owner: Owner
  start(): void
  /** Called whenever the task is found to wait for another client. */
  waitsFor(other: Owner): void
}

const holds = (outer: string, inner: string): boolean => `${inner}/`.startsWith(outer.replace(/\/?$/, '/'))
/** A folder and one inside it are one project, since work in either can change the other's files. */
const overlap = (a: TaskOwner, b: TaskOwner): boolean => holds(a.root, b.root) || holds(b.root, a.root)

/** Lets one client at a time work in a project, in the order of asking. Projects do not wait for each other. */
export class ProjectQueue<Owner extends TaskOwner, Item extends Task<Owner>> {
  readonly owners = new Set<Owner>()
  /** While the server stops, one client's leaving must not start the next one's task. */
  isHalted = false
  #waiting: Item[] = []

  waitingOf(owner: Owner): Item[] {
    return this.#waiting.filter((task) => task.owner === owner)
  }

  add(task: Item): void {
    this.#waiting.push(task)
    this.advance()
  }

  remove(tasks: readonly Item[]): void {
    this.#waiting = this.#waiting.filter((task) => !tasks.includes(task))
    this.advance()
  }

  /** Starts whatever can start. */
  advance(): void {
    if (this.isHalted) return
    for (const task of [...this.#waiting]) {
      const {owner} = task
      const index = this.#waiting.indexOf(task)
      if (index === -1 || !owner.canStart) continue
      const earlier = this.#waiting.slice(0, index).map((each) => each.owner)
      if (earlier.includes(owner)) continue
      // A client with agents in the background may need another turn to end them, so it does not go to the back.
      const ahead = owner.isAtWork ? [] : [...[...this.owners].filter(({isAtWork}) => isAtWork), ...earlier]
      const other = ahead.find((each) => overlap(each, owner))
      if (other) task.waitsFor(other)
      else this.#waiting.splice(index, 1)[0]?.start()
    }
  }
}
