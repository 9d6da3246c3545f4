import type {Severity} from '@terminal221b/contracts'
import {belowHigh} from './severity.ts'

const TEST_PATH =
  /(?:^|\/)(?:(?:__)?(?:tests?|specs?|fixtures?|mocks?|snapshots)(?:__)?|test_?data)\/|(?:^|\/)(?:test_[^/]*|conftest\.py)$|(?:[._-](?:test|spec)|[a-z]Tests?)\.\w+$/

/** Go keeps a package's test helpers in a folder such as `httptest`. Some plain words end the same way. */
const TEST_HELPERS =
  /(?:^|\/)(?!(?:la|con|pro|at|de|pen|speed|back|grea|fas|shor|smar|hot|ligh|fit|cu|bet)test\/)[a-z\d_-]+test\/.*\.(?:go|key|pem|crt)$/

export const isTestPath = (path: string): boolean => TEST_PATH.test(path) || TEST_HELPERS.test(path)

/** Tests are full of short cuts, so theirs are reported below the level that fails a scan by default. */
export function inTestPath(severity: Severity, path: string): Severity {
  return isTestPath(path) ? belowHigh(severity) : severity
}
