import {hasCode, type Workspace} from '@terminal221b/contracts'

export const GITLEAKS_CONFIG = '.gitleaks.toml'

/** Also true for one that cannot be read, such as a link, so that its reader says why. */
export function hasGitleaksConfig(workspace: Workspace): Promise<boolean> {
  return workspace.read(GITLEAKS_CONFIG, 0).then(
    () => true,
    (error: unknown) => !hasCode(error, 'not_found'),
  )
}
