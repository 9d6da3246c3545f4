// What the sandbox hides, and how it notices what a command changed.
export {changesBetween, type Snapshot, snapshot} from '../private/commands/snapshot.ts'
export {CREDENTIALS, expandPaths} from '../private/sandbox/host-paths.ts'
export {survey} from '../private/sandbox/survey.ts'
