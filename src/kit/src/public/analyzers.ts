// Where the outside analyzers keep their databases and compilers.
export {advisoryDatabase, findCompiler, trivyCache} from '../private/analyzers.ts'
