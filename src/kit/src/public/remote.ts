// The addresses of SSH workspaces.
export {formatAddress, isRemoteAddress, localOnly, parseAddress, remoteFlags} from '../private/remote/address.ts'
