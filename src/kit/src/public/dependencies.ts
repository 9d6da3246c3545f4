// Manifests, lockfiles, versions and the OSV database.
export {cargoDependencies, isDirectCrate, lockedPackages} from '../private/dependencies/cargo.ts'
export {canonicalName, ECOSYSTEMS, folderOf, formatOf} from '../private/dependencies/formats.ts'
export {
  copiesOf,
  DEPENDENCY_SECTIONS,
  type Edge,
  edgesTo,
  isOwnFolder,
  type LockEntries,
  packageAt,
  type Sections,
} from '../private/dependencies/npm-lock.ts'
export {
  type Archive,
  archiveOf,
  archivePath,
  CACHE_NAMES,
  STALE_DAYS,
  UPDATE_COMMAND,
} from '../private/dependencies/osv-database.ts'
export {isPinned, type Requirement, requirementsIn} from '../private/dependencies/requirements.ts'
export {tomlStrings} from '../private/dependencies/toml.ts'
export {compareVersions, isMajorJump, isPrerelease, lowestAbove} from '../private/dependencies/versions.ts'
