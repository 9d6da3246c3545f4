// Puts the parser and its grammars among the assets. Compressed, they take a tenth of their 6.6 MB.
import {mkdirSync, readFileSync, writeFileSync} from 'node:fs'
import {createRequire} from 'node:module'
import {join} from 'node:path'
import {brotliCompressSync, constants} from 'node:zlib'
import {GRAMMARS} from '../src/flow/parse/grammars.ts'

const {resolve} = createRequire(import.meta.url)
const FOLDER = join(import.meta.dirname, '../assets/grammars')
const CREDIT = 'The grammars are those of github.com/tree-sitter, under the MIT licence, as built by Microsoft.'

function store(name: string, file: string): void {
  const params = {[constants.BROTLI_PARAM_QUALITY]: 5}
  writeFileSync(join(FOLDER, `${name}.wasm.br`), brotliCompressSync(readFileSync(resolve(file)), {params}))
}

export default function writeGrammars(): void {
  mkdirSync(FOLDER, {recursive: true})
  store('parser', 'web-tree-sitter/web-tree-sitter.wasm')
  for (const name of GRAMMARS) store(name, `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`)
  const licence = readFileSync(resolve('@vscode/tree-sitter-wasm/LICENSE'), 'utf8')
  writeFileSync(join(FOLDER, 'LICENSE'), `${CREDIT}\n\n${licence}`)
}
