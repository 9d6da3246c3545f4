// Writing files whole or not at all, and locks.
export {pendingPath} from '../private/remote/pending-write.ts'
export {createFile, replaceFile, writeExport, writePrivateFile} from '../private/storage/atomic-write.ts'
export {acquireLock, type Lock, withLock} from '../private/storage/lock.ts'
export {makePrivateFolder, PRIVATE_FILE} from '../private/storage/private-files.ts'
export {stagedBeside} from '../private/storage/staged-file.ts'
export {BASE_PREFIX, BY_COMMAND, claimIn, dropCommandChanges, sweepBases} from '../private/storage/undo-bases.ts'
