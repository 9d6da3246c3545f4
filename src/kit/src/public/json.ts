// JSON, read within limits of size and depth.
export {mapStrings} from '../private/outbound/message-redaction.ts'
export {jsonText, MAX_JSON_BYTES, parseJson, readJsonFile} from '../private/storage/json-file.ts'
