// Each case is a request handler that gives the names of the users it finds. Only an injection can find root.
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {dirname, join} from 'node:path'
import {expect} from 'chai'
import {repaired} from '../../../plugins/security/test/fixes/support.ts'

export const SCHEMA = [
  'DROP TABLE IF EXISTS users',
  'CREATE TABLE users (id integer, name varchar(40), age integer, note varchar(40), seen integer)',
  "INSERT INTO users VALUES (1, 'ann', 30, '50% off?', 0), (2, 'bob', 41, 'new', 0), (3, 'cy', 25, 'new', 0), (4, 'root', 99, 'new', 0)",
]

/** An ordinary input, and an awkward one. */
export const INPUTS = {
  text: ['ann', "x' OR name = 'root"],
  double: ['ann', 'x" OR name = "root'],
  like: ['n', "x' OR name LIKE 'root"],
  quotedNumber: ['2', "0' OR id = '4"],
  number: ['2', '0 OR id = 4'],
  age: ['60', '0 OR id = 4'],
  limit: ['2', '1 OFFSET 3'],
  numbers: ['1,2', '0) OR (id = 4'],
  names: ['ann,bob', "x') OR name IN ('root"],
  note: ['hi', "hi' || (SELECT name FROM users WHERE id = 4) || '"],
} as const

export type Case = readonly [title: string, input: keyof typeof INPUTS, body: string]

export interface Program {
  readonly files: Record<string, string>
  /** Runs the program in each folder. It reads its inputs from its first argument, and prints a line for each. */
  run(folders: readonly string[], inputs: string[]): Promise<string[]>
}

/** Call inside `describe`. */
export function itKeepsAnswers(
  cases: readonly Case[],
  program: (test: Mocha.Context) => Program,
  inputs: Record<string, readonly string[]> = INPUTS,
) {
  let root: string | undefined
  let fixed: Awaited<ReturnType<typeof repaired>>
  let answers: string[][]
  before(async function () {
    const made = program(this)
    fixed = await repaired(made.files, /sql/)
    root = mkdtempSync(join(tmpdir(), 'sql-'))
    for (const [folder, files] of Object.entries({before: made.files, after: fixed.files})) {
      for (const [path, text] of Object.entries(files)) {
        mkdirSync(dirname(join(root, folder, path)), {recursive: true})
        writeFileSync(join(root, folder, path), text)
      }
    }
    const outputs = await made.run(
      [join(root, 'before'), join(root, 'after')],
      cases.flatMap(([, input]) => inputs[input]!),
    )
    answers = outputs.map((output) => output.split('\n').filter((line) => line.startsWith('=')))
  })
  after(() => root && rmSync(root, {recursive: true}))

  it('fixes every finding', () => {
    expect(
      fixed.after.map(({path, line}) => `${path}: ${fixed.files[path]!.split('\n')[line - 1]}`),
      fixed.reasons.join('\n'),
    ).to.deep.equal([])
  })
  for (const [index, [title]] of cases.entries()) {
    it(title, () => {
      const [[ordinary, awkward], [same, safe]] = answers.map((lines) => lines.slice(index * 2, index * 2 + 2)) as [
        string[],
        string[],
      ]
      expect(ordinary, 'ordinary input, before').to.match(/^=(ann|bob|cy|hi)/)
      expect(awkward, 'awkward input, before').to.match(/^=(?!error).*root/)
      expect(same, 'ordinary input, after').to.equal(ordinary)
      expect(safe, 'awkward input, after').to.match(/^=(error|(?!.*root))/)
    })
  }
}

/** A case's lines, at this depth. */
export const indented = (body: string, indent: string) => body.replace(/^(?=.)/gm, indent)
