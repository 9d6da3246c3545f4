// What a child process is given, and what is kept of its output.
export {OutputBuffer} from '../private/commands/output-buffer.ts'
export {realPipes} from '../private/commands/supervise.ts'
export {createProcesses, installed} from '../private/processes.ts'
export {environmentFor} from '../private/sandbox/environment.ts'
