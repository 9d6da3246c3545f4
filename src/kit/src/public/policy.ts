// Reading a shell command, and judging whether it may run.
export {GUARDS_THE_AGENT} from '../private/policy/guarded-files.ts'
export {commandLine, judge, type Verdict} from '../private/policy/judge.ts'
export {readShell} from '../private/policy/shell.ts'
export {quoted} from '../private/policy/words.ts'
