// Lets this thread load TypeScript, and find in the installation what a package's `imports` place in dist/.
import Module, {createRequire} from 'node:module'
import {join, relative, sep} from 'node:path'
import {register as registerRequire} from 'tsx/cjs/api'
import {register as registerImport} from 'tsx/esm/api'

const ROOT = join(import.meta.dirname, '../..')
export const INSTALLATION = join(ROOT, '.cache/source')

// tsx would look in the working directory, which is the user's project. Programs that we start must not inherit this.
const {env} = process
const usersOwn = env.TSX_TSCONFIG_PATH
env.TSX_TSCONFIG_PATH = join(ROOT, 'tsconfig.json')
registerRequire()
registerImport({tsconfig: env.TSX_TSCONFIG_PATH})
if (usersOwn === undefined) delete env.TSX_TSCONFIG_PATH
else env.TSX_TSCONFIG_PATH = usersOwn

// Node 20 has no public hook into `require.resolve`.
const resolveFilename = Module._resolveFilename
Module._resolveFilename = function (specifier, parent, ...rest) {
  const [group, name, folder] = specifier.startsWith('#') ? relative(ROOT, parent?.filename ?? ROOT).split(sep) : []
  return ['src', 'plugins'].includes(group) && folder === 'src'
    ? createRequire(join(INSTALLATION, group, name, 'package.json')).resolve(specifier)
    : resolveFilename.call(this, specifier, parent, ...rest)
}
