import {existsSync} from 'node:fs'
import {compareVersions} from '@terminal221b/kit/dependencies'
import type {Manager} from './manager.ts'
import type {ProjectCopy} from './project-copy.ts'
import {configPaths, firstFile, netrcOf, variablesLike} from './settings.ts'

interface GoMod {
  readonly Go?: string
  readonly Require?: {Path: string; Version: string}[] | null
  readonly Replace?: {Old: {Path: string}; New: {Path: string}}[] | null
}

/** The copies whose go.mod and go.sum were tidy to begin with. */
const tidy = new WeakSet<ProjectCopy>()

const goModOf = async (copy: ProjectCopy): Promise<GoMod> => JSON.parse(await copy.run(['go', 'mod', 'edit', '-json']))

export const go: Manager = {
  name: 'Go',
  program: 'go',
  files: () => ['go.mod', 'go.sum'],

  settings: (copy, context) => ({
    files: {goenv: firstFile(context.env.GOENV, ...configPaths('go/env', context)), netrc: netrcOf(context)},
    env: {
      ...variablesLike(/^GO(PROXY|PRIVATE|NOPROXY|SUMDB|NOSUMDB|INSECURE)$/, context),
      GOENV: copy.privatePath('goenv'),
      NETRC: copy.privatePath('netrc'),
      GOPATH: copy.privatePath('go'),
      GOMODCACHE: copy.privatePath('go/pkg/mod'),
      // Without it the copy could not be removed.
      GOFLAGS: '-modcacherw',
      GOTOOLCHAIN: 'local',
    },
  }),

  async begin(copy) {
    if (existsSync(copy.pathOf('vendor/modules.txt')))
      throw new Error('The module has a vendor folder. Raise it with go get, then run go mod vendor.')
    if ((await copy.tryRun(['go', 'mod', 'tidy', '-diff'])).status === 0) tidy.add(copy)
  },

  async raise({name, to}, copy) {
    const versionIn = ({Require}: GoMod): string | undefined => Require?.find(({Path}) => Path === name)?.Version
    const before = await goModOf(copy)
    if (before.Replace?.some(({Old, New}) => Old.Path === name || New.Path === name))
      throw new Error('A replace directive in go.mod sets its version. Raise it there.')
    const present = versionIn(before)
    if (present && compareVersions(present, to) >= 0) return {version: present}
    await copy.run(['go', 'get', `${name}@${to}`])
    const after = await goModOf(copy)
    const caveats = after.Go === before.Go ? [] : [`${name} needs Go ${after.Go}, so this module now does too.`]
    return {version: versionIn(after), caveats}
  },

  /** Both add the checksums that the new versions need. Tidying an untidy module would change more than was asked. */
  async finish(copy) {
    await copy.run(
      tidy.has(copy)
        ? ['go', 'mod', 'tidy']
        : ['env', 'GOWORK=off', 'go', 'list', '-mod=mod', '-e', '-f', '{{""}}', 'all'],
    )
  },

  async install(copy) {
    await copy.run(['go', 'mod', 'download'])
    return {env: {GOMODCACHE: copy.privatePath('go/pkg/mod')}}
  },
}
