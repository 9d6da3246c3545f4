import {dirname, join} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'
import {
  cargoDependencies,
  compareVersions,
  folderOf,
  isMajorJump,
  lockedPackages,
  tomlStrings,
} from '@terminal221b/kit/dependencies'
import type {Manager, Upgrade} from './manager.ts'
import type {ProjectCopy} from './project-copy.ts'
import {firstFile, variablesLike} from './settings.ts'

const SETTINGS_FILES = ['.cargo/config.toml', '.cargo/config', 'rust-toolchain.toml', 'rust-toolchain']
const NAMES_A_PROGRAM = /credential-(providers?|alias)|^toolchain\.path$|^include|^env\.(PATH|LD_|DYLD_|GIT_)/

function usersFile(name: string, {env, directories}: RunContext): string | undefined {
  const path = join(env.CARGO_HOME || join(directories.home, '.cargo'), name)
  return firstFile(`${path}.toml`, path)
}

/** Cargo obeys a project's settings even when it builds nothing, and here it has the network and the user's tokens. */
function refuseOwnPrograms(copy: ProjectCopy): void {
  for (let folder = copy.pathOf('.'); folder.startsWith(copy.worktree.place.root); folder = dirname(folder)) {
    for (const name of SETTINGS_FILES) {
      const risky = tomlStrings(firstFile(join(folder, name)) ?? '').find(({path}) =>
        NAMES_A_PROGRAM.test(path.join('.')),
      )
      if (risky) throw new Error(`${name} could have Cargo run a program of the project's. Raise it with cargo update.`)
    }
  }
}

/** Raises the requirements that the old version meets, keeping their operators. */
function withRequirementsRaised(manifest: string, {name, from, to}: Upgrade): string {
  const requirements = cargoDependencies(manifest).flatMap((each) => (each.name === name && each.requirement) || [])
  return requirements.reduceRight((text, {value, start}) => {
    const [whole = '', operator = '', floor = ''] = /^\s*([=^~]|>=)?\s*(\d[\w.+-]*)(?![\w.+*-])/.exec(value) ?? []
    const isOtherCopy = operator !== '>=' && !from.startsWith(`${floor}.`) && isMajorJump(floor, from)
    if (!floor || isOtherCopy || compareVersions(floor, to) >= 0) return text
    return (
      text.slice(0, start + whole.length - floor.length) + to.replace(/\+.*/, '') + text.slice(start + whole.length)
    )
  }, manifest)
}

async function versionsOf(name: string, copy: ProjectCopy): Promise<string[]> {
  const locked = lockedPackages((await copy.read('Cargo.lock')) ?? '')
  return locked.flatMap((each) => (each.name === name && each.source ? each.version : [])).sort(compareVersions)
}

export const cargo: Manager = {
  name: 'Cargo',
  program: 'cargo',

  files(paths) {
    const nested = paths.filter((path) => path.endsWith('/Cargo.lock')).map(folderOf)
    const manifests = paths.filter((path) => /(^|\/)Cargo\.toml$/.test(path) && !/(^|\/)vendor\//.test(path))
    return ['Cargo.lock', ...manifests.filter((path) => !nested.some((folder) => path.startsWith(folder)))]
  },

  settings(copy, context) {
    // A check needs this one too, to find the crates that a mirror sent.
    copy.writePrivate('cargo/config.toml', usersFile('config', context)?.replace(/^\s*(token|secret-key)\s*=.*/gm, ''))
    return {
      files: {'cargo/credentials.toml': usersFile('credentials', context)},
      env: {
        ...variablesLike(/^CARGO_(REGISTRY|REGISTRIES|HTTP)_/, context),
        CARGO_HOME: copy.privatePath('cargo'),
        RUSTC: 'rustc',
        RUSTC_WRAPPER: '',
        RUSTC_WORKSPACE_WRAPPER: '',
        RUSTUP_AUTO_INSTALL: '0',
      },
    }
  },

  async raise(upgrade, copy) {
    refuseOwnPrograms(copy)
    const {name, from, to} = upgrade
    const isUnsafe = (version: string): boolean =>
      compareVersions(version, from) >= 0 && compareVersions(version, to) < 0
    const safeVersion = async (): Promise<string | undefined> =>
      (await versionsOf(name, copy)).find((version) => compareVersions(version, to) >= 0)
    const [present] = (await versionsOf(name, copy)).filter(isUnsafe)
    if (!present) return {version: await safeVersion()}

    for (const path of copy.project.files.filter((each) => each.endsWith('.toml')))
      copy.write(path, withRequirementsRaised((await copy.read(path)) ?? '', upgrade))
    // Cargo ignores --precise while the lock file and the manifest disagree, so it first takes the newest that fits.
    await copy.run(['cargo', 'update', '--workspace'])
    const start = (await versionsOf(name, copy)).find(isUnsafe) ?? (await safeVersion()) ?? present
    const update = ['cargo', 'update', '--package', `${name}@${start}`]
    const lockFile = await copy.read('Cargo.lock')
    const exact = await copy.tryRun([...update, '--precise', to])
    // The version that an advisory names may have been yanked, or never published.
    if (exact.status !== 0 || exact.stderr.includes('yanked')) {
      copy.write('Cargo.lock', lockFile)
      await copy.run(update)
      if ((await versionsOf(name, copy)).some(isUnsafe)) throw copy.failure('cargo', exact.stderr)
    }
    return {version: await safeVersion()}
  },

  async install(copy) {
    refuseOwnPrograms(copy)
    await copy.run(['cargo', 'fetch', '--locked'])
    return {env: {CARGO_HOME: copy.privatePath('cargo')}}
  },
}
