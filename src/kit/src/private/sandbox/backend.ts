import type {Disk} from '../storage/disk.ts'
import type {Plan} from './layers.ts'

/** A process to start. */
export interface Launch {
  readonly program: string
  readonly args: readonly string[]
  readonly cwd: string
  readonly env: Readonly<Record<string, string>>
  /** Files that it reads from descriptors 4 and up. */
  readonly inputs?: readonly string[]
  /** Reads what it has written to descriptor 3, if it reports there. */
  readonly readReport?: (report: string) => {processGroup?: number; commandRan: boolean}
}

/** Puts a file where the command that is being prepared will find it, and returns its path. */
export type Stage = (name: string, contents: string | Uint8Array, mode?: number) => string

/** One operating system's way to enforce a plan. */
export interface Backend {
  readonly name: string
  /** Whether it gives a command a file system of its own, rather than only refusing parts of the host's. */
  readonly mounts: boolean
  /** How to make namespaces for a session, and a command that shows whether a sandbox works inside them. */
  readonly nesting?: {readonly program: string; readonly trial: readonly string[]}
  /** Whether it can give a command the host's network and keep the host's Unix sockets from it. */
  separatesSockets(): Promise<boolean>
  launch(plan: Plan, argv: readonly string[], stage: Stage, disk: Disk): Promise<Launch>
}

export const programAndArgs = ([program = '', ...args]: readonly string[]): Pick<Launch, 'program' | 'args'> => ({
  program,
  args,
})

const FIND_AND_RUN = `case $1 in */*) ;; *) command -v -- "$1" >/dev/null || {
  printf '%s: command not found\\n' "$1" >&2
  case $1 in *' '*) echo 'Give the program and each argument as separate words, or use sh -c.' >&2 ;; esac
  exit 127
} ;; esac
exec "$@"`

/** Has a shell find the program, so that a missing one ends with the usual 127 or 126. No argument is interpreted. */
export function foundByShell(argv: readonly string[]): string[] {
  return ['/bin/sh', '-c', FIND_AND_RUN, 'terminal221b', ...argv]
}
