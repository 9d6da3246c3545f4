// The build puts these in place of the globals. Touching Node's own would load its whole HTTP client, which we do not use.
export {FormData, Headers, Response} from 'node-fetch'
