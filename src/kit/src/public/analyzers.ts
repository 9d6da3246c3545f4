// Where the outside analyzers keep their databases and compilers.
export {advisoryDatabase, trivyCache} from '../private/analyzers/databases.ts'
export {findCompiler} from '../private/analyzers/solidity-compiler.ts'
