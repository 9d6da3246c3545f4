/**
 * A TOML table, read as loosely as Gitleaks reads one: keys in any letter case, a number written as a string, and one
 * value where a list belongs.
 */
export class Table {
  readonly #entries: Map<string, {readonly key: string; readonly value: unknown}>
  readonly #mistyped: string[] = []

  constructor(table: object = {}) {
    this.#entries = new Map(Object.entries(table).map(([key, value]) => [key.toLowerCase(), {key, value}]))
  }

  /** Empty if absent. */
  text(key: string): string {
    const value = this.#take(key) ?? ''
    if (typeof value !== 'object') return String(value)
    this.#mistyped.push(key)
    return ''
  }

  number(key: string): number | undefined {
    const text = this.text(key)
    if (text === '') return undefined
    if (!Number.isNaN(Number(text))) return Number(text)
    this.#mistyped.push(key)
    return undefined
  }

  flag(key: string): boolean {
    return /^(?:true|t|1)$/i.test(this.text(key))
  }

  texts(key: string): string[] {
    const value = this.#take(key) ?? ''
    if (typeof value === 'string') return value === '' ? [] : value.split(',')
    return this.#each(key, value, (item) => typeof item !== 'object').map(String)
  }

  tables(key: string): Table[] {
    const isTable = (item: unknown): boolean => typeof item === 'object' && !Array.isArray(item)
    return this.#each(key, this.#take(key) ?? [], isTable).map((item) => new Table(item as object))
  }

  /** For keys that change no result. */
  skip(...keys: string[]): void {
    for (const key of keys) this.#take(key)
  }

  /** The keys that nobody asked for, and those whose value was of no use. */
  unused(): string[] {
    return [...Array.from(this.#entries.values(), ({key}) => key), ...this.#mistyped]
  }

  #take(key: string): unknown {
    const value = this.#entries.get(key.toLowerCase())?.value
    this.#entries.delete(key.toLowerCase())
    return value
  }

  #each(key: string, value: unknown, fits: (item: unknown) => boolean): unknown[] {
    const items: unknown[] = Array.isArray(value) ? value : [value]
    if (!items.every(fits)) this.#mistyped.push(key)
    return items.filter(fits)
  }
}
