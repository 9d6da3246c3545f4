import {mkdirSync} from 'node:fs'
import {dirname} from 'node:path'
import {replaceFile} from '@terminal221b/kit/storage'

export function writeOutput(file: string, content: string): void {
  mkdirSync(dirname(file), {recursive: true})
  replaceFile(file, content)
}
