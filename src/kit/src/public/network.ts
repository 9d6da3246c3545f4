// HTTP, for the few files that scripts/gate-rules.js lets use it.
export {directFetch, type Fetch, proxiedFetch, usesProxy} from '../private/network/fetch.ts'
export {isLoopback} from '../private/network/loopback.ts'
export {unreachable} from '../private/network/unreachable.ts'
export {isPlainlyPrivate, isPublicAddress} from '../private/network/addresses.ts'
