import type {Environment} from '@terminal221b/contracts'

/** GitHub's runner reads commands from both of a step's streams. */
export const isInWorkflow = (env: Environment): boolean => env.GITHUB_ACTIONS === 'true'

/**
 * A command is a line that opens with `::`, or has `##[` anywhere. The runner compares as a locale does, so invisible
 * characters in between would not stop it.
 */
export function inert(log: string): string {
  return log.replace(/^(?=[^!-9;-~\n]*:)/gm, '> ').replace(/(?<=#[^!-~\n]*)\[/g, '\\[')
}
