import {readdirSync, readFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {Linter} from 'eslint'
import tseslint from 'typescript-eslint'
import {gateRules, POWERS} from '../../scripts/gate-rules.js'
import {OWN_MODULES} from '../../scripts/gates/modules.js'
import {ROOT} from '../support/cli.ts'

const files = ['**/*.ts']
const config = [{files, languageOptions: {parser: tseslint.parser}}, ...gateRules(files)]
const sourceOf = (path: string) => readFileSync(join(ROOT, path), 'utf8')

function brokenRules(code: string, path = 'plugins/chat/src/tools/new.ts', rules = config) {
  const messages = new Linter({cwd: ROOT}).verify(code, rules, {filename: join(ROOT, path), allowInlineConfig: false})
  return [...new Set(messages.map(({ruleId, message}) => ruleId?.replace('gates/', '') ?? message))].sort()
}

const WAYS_AROUND = {
  'start-process': [
    "import {spawn} from 'node:child_process'",
    "import {spawn as start} from 'child_process'",
    "const {exec} = await import('child_process')",
    "export {spawn} from 'node:child_process'",
    "export * from 'node:child_process'",
    "process.getBuiltinModule('node:child_process')",
    "import {Worker} from 'node:worker_threads'",
    "import * as threads from 'node:worker_threads'",
    "import('node:worker_threads').then((threads) => new threads.Worker(code, {eval: true}))",
    "import {simpleGit} from 'simple-git'",
    "import open from 'open'",
    "import {anyGit as git} from '@terminal221b/kit/git'",
    "export {tryAnyGit} from '@terminal221b/kit/git'",
    "const {anyGit} = await import('@terminal221b/kit/git')",
    "context.processes.run('sh', ['-c', command], options)",
    "context['processes']?.['run']('sh')",
    'const {run} = context.processes',
    'const runner = context.processes',
    'start(context.processes)',
    "const {processes: runner} = context; runner.run('sh')",
    'function tool({processes: {run}}) {}',
    'function tool({processes: {...all}}) {}',
    'function tool({processes}) { return {runner: processes} }',
  ],
  'use-network': [
    'await fetch(url)',
    'const get = fetch',
    'new WebSocket(url)',
    "import {request} from 'node:https'",
    "import {connect, isIP} from 'node:net'",
    "import {OpenAI} from 'openai/client'",
    "import {createRemoteJWKSet} from 'jose'",
    "import {directFetch} from '@terminal221b/kit/network'",
    "import {postGrant} from '@terminal221b/kit/credentials'",
  ],
  'load-provider': ["extensions.load('providers', name)", 'context.extensions.load(point, name)'],
  'change-workspace': [
    'workspace.remote.files.replace(id, files)',
    'const store = workspace.remote?.files',
    'const {files} = workspace.remote!',
    'const {remote: {files}} = workspace',
  ],
  'write-file': [
    "import {writeFileSync} from 'node:fs'",
    "import fs from 'node:fs/promises'",
    "import {promises} from 'fs'",
    "import {openSync} from 'node:fs'; openSync(path, 'w')",
    "import {open as reach} from 'node:fs/promises'; reach(path, flags)",
    "import {constants, openSync} from 'node:fs'; openSync(path, constants.O_RDONLY | constants.O_CREAT)",
    "import {openSync} from 'node:fs'; export const reach = openSync",
    "import {readFileSync} from 'node:fs'; readFileSync(path, {flag: 'w+'})",
    "const {open} = await import('node:fs/promises')",
    "import {writeHeapSnapshot} from 'node:v8'",
    "import Database from 'libsql'",
  ],
  'write-any-path': [
    "import {replaceFile} from '@terminal221b/kit/storage'",
    "import {outputFolder} from '@terminal221b/kit/storage'",
  ],
  'load-code': [
    'await import(name)',
    'await import(`node:${name}`)',
    'process.getBuiltinModule(name)',
    'const {getBuiltinModule} = process',
    "import {createRequire} from 'node:module'; createRequire(import.meta.url)('child_process')",
    "import {createRequire as make} from 'node:module'; const load = make(import.meta.url)",
    "const {createRequire} = await import('node:module')",
    "import Module from 'node:module'",
    "require('child_process')",
    "import cp = require('child_process')",
    "process.binding('spawn_sync')",
    'process.dlopen(module, path)',
    "process['execve'](path)",
    'const own = process',
    'globalThis.fetch(url)',
    'eval(code)',
    'new Function(code)',
    '(() => {}).constructor(code)',
    "import {runInThisContext} from 'node:vm'",
  ],
  'known-imports': [
    "import {execa} from 'execa'",
    "import 'a-library-that-nobody-has-read'",
    "const {default: got} = await import('got')",
    "import {Session} from 'node:inspector'",
    "import own from 'node:process'",
    "import {StdioClientTransport} from '@modelcontextprotocol/client/stdio'",
    "import {toString} from 'constructor'",
    "import {run} from '#helper'",
    "import {execute} from '@terminal221b/kit/commands/execute'",
    "import {git} from '@terminal221b/kit/git/invocation'",
    "import {execute} from '@terminal221b/kit/../private/commands/execute'",
    "import {execute} from '@terminal221b/contracts/../../kit/src/private/commands/execute'",
    "import {execute} from '../../../../src/kit/src/private/commands/execute.ts'",
    "import {execute} from './../../../../node_modules/@terminal221b/kit/src/private/commands/execute.ts'",
    "import {execute} from '/opt/terminal221b/src/kit/src/private/commands/execute.ts'",
    "await import('../../../../src/kit/src/private/commands/execute.ts')",
    "export * from '../../../../src/kit/src/private/commands/execute.ts'",
    "import type {Job} from '../../../../src/kit/src/private/sandbox/contain.ts'",
    "type Job = import('../../../../src/kit/src/private/sandbox/contain.ts').Job",
    "import * as git from '@terminal221b/kit/git'",
    "import {provider} from '../../../providers/src/anthropic/provider.ts'",
    "import {helper} from '../../bundling/helper.ts'",
    "import {helper} from './unlinted.js'",
  ],
}

describe('the lint rules that guard the gates', () => {
  for (const [rule, ways] of Object.entries(WAYS_AROUND)) {
    for (const code of ways) it(`refuse ${code}`, () => expect(brokenRules(code)).to.eql([rule]))
  }

  it('leave alone reading, types and the narrow ways to write and to ask git', () => {
    const harmless = `
      import type {ChildProcess} from 'node:child_process'
      import {constants, openSync, readFileSync, type Stats} from 'node:fs'
      import {createRequire} from 'node:module'
      import {isIP} from 'node:net'
      import {git} from '@terminal221b/kit/git'
      import {type ConfinedFolder, stateFiles} from '@terminal221b/kit/storage'
      import {parse} from 'yaml'
      import manifest from '../../package.json' with {type: 'json'}
      openSync(path, 'r')
      openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW)
      createRequire(import.meta.url).resolve('#asset')
      context.commands.run(request)
      context.processes.find('git')
      workspace.remote.files.stat(path)
      const {env} = process
      const has = ({processes}) => processes.find('git')
      const send = (fetch: typeof globalThis.fetch) => fetch(url)
    `
    expect(brokenRules(harmless)).to.eql([])
  })

  it("hold the kit's own files, and its public modules, to the same list", () => {
    const inKit = (code: string, path: string) => brokenRules(code, `src/kit/src/${path}`)
    expect(inKit("import {supervise} from './supervise.ts'", 'private/commands/new.ts')).to.eql(['start-process'])
    expect(inKit("import * as all from '../network/fetch.ts'", 'private/text/new.ts')).to.eql(['use-network'])
    expect(inKit("export {anyGit} from '../private/git/invocation.ts'", 'public/git.ts')).to.eql([])
    expect(inKit("export {anyGit as git} from '../private/git/invocation.ts'", 'public/git.ts')).to.eql([
      'start-process',
    ])
    expect(inKit("export {spawn} from 'node:child_process'", 'public/processes.ts')).to.eql(['start-process'])
  })

  it('give a listed file only the power that it is listed for', () => {
    const code = "import {renameSync} from 'node:fs'; fetch(url)"
    expect(brokenRules(code, 'plugins/patch/src/store/write-files.ts')).to.eql(['use-network'])
  })

  it('list single files, each for exactly the powers that it uses', () => {
    const unlisted = config.map((part) => ({...part, ignores: []}))
    const powers = Object.entries(POWERS)
    for (const path of new Set(powers.flatMap(([, {allowed}]) => allowed))) {
      const listedFor = powers.flatMap(([name, {allowed}]) => (allowed.includes(path) ? name : [])).sort()
      expect(brokenRules(sourceOf(path), path, unlisted), path).to.eql(listedFor)
    }
  })

  it('guard names that are still exported', () => {
    for (const [path, entry] of Object.entries<object>(OWN_MODULES)) {
      for (const name of Object.keys(entry).filter((key) => key !== '*'))
        expect(sourceOf(path), path).to.match(new RegExp(`^export (async )?(function|const|class) ${name}\\b`, 'm'))
    }
  })

  it('are switched off by no comment', () => {
    const switchesOff = /(\/\/|\/\*)\s*eslint(-disable(-next-line|-line)?\s*(--|\*\/|$)|\b.*gates\/)/m
    const sources = ['src', 'plugins']
      .flatMap((top) => readdirSync(join(ROOT, top)).map((name) => `${top}/${name}/src`))
      .flatMap((folder) => readdirSync(join(ROOT, folder), {recursive: true}).map((path) => `${folder}/${path}`))
    expect(sources.filter((path) => /\.tsx?$/.test(path) && switchesOff.test(sourceOf(path)))).to.eql([])
  })
})
