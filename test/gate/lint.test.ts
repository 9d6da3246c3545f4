import {expect} from 'chai'
import {Linter} from 'eslint'
import tseslint from 'typescript-eslint'
import {gateRules} from '../../scripts/gate-rules.js'

const files = ['**/*.ts']
const config = [{files, languageOptions: {parser: tseslint.parser}}, ...gateRules(files)]
const brokenRules = (code, path = 'plugins/chat/src/tools/new.ts') => [
  ...new Set(new Linter().verify(code, config, path).map(({ruleId, message}) => ruleId ?? message)),
]

const WAYS_AROUND = {
  'gates/start-process': [
    "import {spawn} from 'node:child_process'",
    "const {exec} = await import('child_process')",
    "process.getBuiltinModule('node:child_process')",
    "context.processes.run('sh', ['-c', command], options)",
  ],
  'gates/use-network': [
    'await fetch(url)',
    "import {request} from 'node:https'",
    "import {OpenAI} from 'openai/client'",
    "import {directFetch} from '@terminal221b/kit/network'",
  ],
  'gates/load-provider': ["extensions.load('providers', name)"],
  'gates/write-file': [
    "import {writeFileSync} from 'node:fs'",
    "import fs from 'node:fs/promises'",
    "import {replaceFile} from '@terminal221b/kit/storage'",
    "openSync(path, 'w')",
    'workspace.remote.files.replace(id, files)',
  ],
}

describe('the lint rules that guard the gates', () => {
  for (const [rule, ways] of Object.entries(WAYS_AROUND)) {
    for (const code of ways) it(`refuse ${code}`, () => expect(brokenRules(code)).to.deep.equal([rule]))
  }

  it('leave reading, types and the gates themselves alone', () => {
    const harmless = `
      import {openSync, readFileSync, type Stats} from 'node:fs'
      import type {ChildProcess} from 'node:child_process'
      openSync(path, 'r')
      context.commands.run(request)
    `
    expect(brokenRules(harmless)).to.deep.equal([])
    expect(brokenRules("import {renameSync} from 'node:fs'", 'plugins/patch/src/store/commit.ts')).to.deep.equal([])
  })

  it('give a listed file only the power that it is listed for', () => {
    expect(brokenRules('fetch(url)', 'plugins/patch/src/store/commit.ts')).to.deep.equal(['gates/use-network'])
  })
})
