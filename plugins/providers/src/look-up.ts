/** A conversation may be waiting for a look-up, and can do without it. */
export const LOOK_UP = {timeout: 3000, maxRetries: 0} as const
export const LISTING = {timeout: 20_000, maxRetries: 1} as const

/** Asks about each model once. A look-up that fails gives nothing. */
export function oncePerModel<Facts>(
  lookUp: (model: string) => Promise<Facts | undefined>,
): (model: string) => Promise<Facts | undefined> {
  const asked = new Map<string, Promise<Facts | undefined>>()
  return (model) => {
    const facts = asked.get(model) ?? lookUp(model).catch(() => undefined)
    asked.set(model, facts)
    return facts
  }
}

/** Servers write an unknown limit as null, 0 or -1. */
export function tokenLimit(...candidates: unknown[]): number | undefined {
  return candidates.find((value): value is number => Number.isInteger(value) && Number(value) > 0)
}
