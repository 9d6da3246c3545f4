import {isSecretFile} from '../workspace/secret-files.ts'

export const DEPENDENCY_FOLDERS = new Set([
  'node_modules',
  'bower_components',
  'vendor',
  'venv',
  'site-packages',
  'Pods',
])
const BUILD_FOLDERS = new Set(['dist', 'build', 'out', 'target', 'coverage', '__pycache__'])
const GENERATED = /(\.min\.(js|css)|\.(js|css)\.map|\.lock|-lock\.(json|yaml)|^go\.sum|^npm-shrinkwrap\.json)$/

/** Why a path is not offered to a model unless the user names it. */
export function contextExclusion(path: string, name: string, isFolder: boolean): string | undefined {
  if (!isFolder && isSecretFile(path)) return 'env or key file'
  if (name.startsWith('.')) return 'hidden'
  if (!isFolder) return GENERATED.test(name) ? 'generated' : undefined
  if (DEPENDENCY_FOLDERS.has(name)) return 'dependency folder'
  return BUILD_FOLDERS.has(name) ? 'build folder' : undefined
}
