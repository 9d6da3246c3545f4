import {execFileSync} from 'node:child_process'
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'
import {expect} from 'chai'
import {needsPrograms} from '../support/programs.ts'
import {fixedText, repaired} from '../../plugins/security/test/fixes/support.ts'

function run(name: string, text: string, [program, ...args]: string[]) {
  const folder = mkdtempSync(join(tmpdir(), 't221b-fix-'))
  try {
    writeFileSync(join(folder, name), text)
    return execFileSync(program!, [...args, name], {cwd: folder, encoding: 'utf8'}).trim()
  } finally {
    rmSync(folder, {recursive: true})
  }
}

// Each program makes two tokens, and puts its weak generator in the same state before both.
const PROGRAMS: [name: string, command: string[], text: string][] = [
  [
    'a.js',
    [process.execPath],
    `const util = require('util')
function makeToken() {
  let token = ''
  for (let i = 0; i < 20; i++) token += Math.floor(Math.random() * 10)
  return token
}
Math['ran' + 'dom'] = () => 0.5
console.log(util.format('%s %s', makeToken(), makeToken()))
`,
  ],
  [
    'a.py',
    ['python3'],
    `import random
from random import randint
def make_token():
    random.setstate(start)
    return ''.join(random.choice('0123456789') for _ in range(10)) + str(randint(10**9, 10**10 - 1))
start = random.getstate()
print(make_token(), make_token())
`,
  ],
  [
    'A.java',
    ['java', '-XX:TieredStopAtLevel=1'],
    `import java.util.Random;

class A {
    static final long TIME = 7;

    static String makeToken() {
        Random random = new Random(TIME);
        StringBuilder token = new StringBuilder();
        for (int i = 0; i < 20; i++) token.append(random.nextInt(10));
        return token.toString();
    }

    public static void main(String[] args) {
        System.out.println(makeToken() + " " + makeToken());
    }
}
`,
  ],
  [
    'a.go',
    ['go', 'run'],
    `package main

import (
	"fmt"
	"math/rand"
)

var now int64
var source = rand.New(rand.NewSource(now))

func makeToken() string {
	source.Seed(now)
	token := ""
	for i := 0; i < 20; i++ {
		token += fmt.Sprint(source.Intn(10))
	}
	return token
}

func main() { fmt.Println(makeToken(), makeToken()) }
`,
  ],
]

describe('the fix of a guessable token', () => {
  needsPrograms('python3', 'java', 'go')

  for (const [name, command, text] of PROGRAMS) {
    it(`keeps its form in ${name}, and it can no longer be foretold`, async () => {
      expect(run(name, text, command)).to.match(/^(\d{20}) \1$/)
      expect(run(name, await fixedText(name, text), command)).to.match(/^(\d{20}) (?!\1)\d{20}$/)
    })
  }

  it("drops Go's import with its last use", async () => {
    const text =
      'package main\n\nimport (\n\t"math/rand"\n)\n\nfunc newToken() int { return rand.Intn(9) + rand.Int() }\n\nfunc main() { newToken() }\n'
    const fixed = await fixedText('a.go', text)
    expect(run('a.go', fixed, ['gofmt', '-l']) + run('a.go', fixed, ['go', 'vet'])).to.equal('')
  })

  it('leaves a generator that has a fixed seed', async () => {
    const {reasons} = await repaired({'a.py': 'import random\nrandom.seed(1)\ntoken = str(random.random())\n'})
    expect(reasons.join()).to.contain('seed')
  })
})

describe('the fix of eval', () => {
  needsPrograms('python3')

  it('reads a number or JSON as before, and runs nothing, in JavaScript', async () => {
    const text = `const server = require('http').createServer((req, res) => {
  const amount = eval(req.headers.n)
  if (isNaN(amount)) return
  console.log(amount, eval('(' + req.headers.n + ')'))
})
for (const n of ['12.5', 'console.log("ran")']) server.emit('request', {headers: {n}})
`
    expect(run('a.js', text, [process.execPath])).to.equal('12.5 12.5\nran')
    expect(run('a.js', await fixedText('a.js', text), [process.execPath])).to.equal('12.5 12.5')
  })

  it('reads a dictionary as before, and runs nothing, in Python', async () => {
    const text =
      'from flask import request\ndef show():\n    limits = eval(request.args["n"])\n    print(limits["a"])\n'
    const driver = `import sys, types
request = types.SimpleNamespace()
sys.modules['flask'] = types.SimpleNamespace(request=request)
exec(sys.argv[1])
for request.args in ({'n': "{'a': 1}"}, {'n': "{'a': print('ran') or 2}"}):
    try: show()
    except ValueError: print('refused')
`
    const output = (code: string) => execFileSync('python3', ['-c', driver, code], {encoding: 'utf8'})
    expect([output(text), output(await fixedText('a.py', text))]).to.deep.equal(['1\nran\n2\n', '1\nrefused\n'])
  })

  it('leaves a calculator', async () => {
    const {reasons} = await repaired({'a.js': "app.get('/', (req, res) => res.json(eval(req.query.sum)))"})
    expect(reasons.join()).to.contain('meant to run')
  })
})
