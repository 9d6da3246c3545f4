// SHA-256, as the journal and every stored record write it.
export {digestOf, sha256Hex} from '../private/digest.ts'
