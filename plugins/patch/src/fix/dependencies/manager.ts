import type {RunContext} from '@terminal221b/contracts'
import type {FileChange} from '../../plan/plan.ts'
import type {CopiedProject, ProjectCopy, Settings} from './project-copy.ts'

export interface Upgrade {
  readonly name: string
  readonly from: string
  /** The lowest version that will do. */
  readonly to: string
}

export interface Raised {
  /** Absent if nothing needs the package any more, or another upgrade has raised it. */
  readonly version?: string
  /** What else had to change, or was not checked. */
  readonly caveats?: readonly string[]
}

/** What makes a check use the new versions. */
export interface Installed {
  readonly env?: Readonly<Record<string, string>>
  /** The name of the folders of the user's own packages that it must not see. */
  readonly replaces?: string
}

/** A package manager. Its methods throw an error whose message is the reason why there is no fix. */
export interface Manager {
  readonly name: string
  readonly program: string
  /** Of the files in and under the project's folder, those that it may change. */
  files(paths: readonly string[], folder: string): string[]
  settings(copy: ProjectCopy, context: RunContext): Settings
  begin?(copy: ProjectCopy): Promise<void>
  raise(upgrade: Upgrade, copy: ProjectCopy): Promise<Raised>
  finish?(copy: ProjectCopy): Promise<void>
  /** The changes' paths are from the project's folder. */
  install(copy: ProjectCopy, changes: readonly FileChange[], context: RunContext): Promise<Installed>
}

export interface Project extends CopiedProject {
  readonly manager: Manager
}
