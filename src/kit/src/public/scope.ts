// A bug bounty's scope, and whether an asset is in it.
export {normaliseAsset, placeInScope, urlFlaw, withoutTrailingSlashes} from '../private/scope/asset.ts'
export {parseScope, readScope} from '../private/scope/manifest.ts'
