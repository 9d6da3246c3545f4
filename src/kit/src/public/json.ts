// JSON, read within limits of size and depth.
export {jsonText, mapStrings, MAX_JSON_BYTES, parseJson, readJsonFile} from '../private/storage/json-file.ts'
