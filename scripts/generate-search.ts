// Compiles the keyword search into a source file, so that neither the build nor the tests need an assembler.
import {readFileSync, writeFileSync} from 'node:fs'
import wabt from 'wabt'

const FOLDER = new URL('../src/kit/src/private/secrets/keywords/', import.meta.url)

const module = (await wabt()).parseWat('search.wat', readFileSync(new URL('search.wat', FOLDER), 'utf8'))
module.validate()
const hex = Buffer.from(module.toBinary({}).buffer).toString('hex')
writeFileSync(
  new URL('search.generated.ts', FOLDER),
  `// Generated from search.wat by "npm run generate". Do not edit.\nexport const SEARCH_MODULE =\n  '${hex}'\n`,
)
