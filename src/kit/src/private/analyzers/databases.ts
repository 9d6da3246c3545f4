// Where the analyzers keep the databases that their users fetch. The scan reads them, and doctor checks them.
import {join, resolve} from 'node:path'
import type {RunContext} from '@terminal221b/contracts'

export function trivyCache({env, directories: {home}}: RunContext): string {
  if (env.TRIVY_CACHE_DIR) return resolve(env.TRIVY_CACHE_DIR)
  if (process.platform === 'darwin') return join(home, 'Library/Caches/trivy')
  return resolve(env.LOCALAPPDATA || env.XDG_CACHE_HOME || join(home, '.cache'), 'trivy')
}

export function advisoryDatabase({env, directories: {home}}: RunContext): string {
  return resolve(env.CARGO_HOME || join(home, '.cargo'), 'advisory-db')
}
