// A bug bounty's scope, and whether an asset is in it.
export {normaliseAsset, urlFlaw, withoutTrailingSlashes} from '../private/scope/asset.ts'
export {placeInScope} from '../private/scope/coverage.ts'
export {parseScope, readScope} from '../private/scope/manifest.ts'
