// What the sandbox hides, and how it notices what a command changed.
export {type FileWatch, watchFiles} from '../private/changes/observed.ts'
export {CREDENTIALS, expandPaths} from '../private/sandbox/host-paths.ts'
