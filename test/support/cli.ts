import {execFileSync, spawn} from 'node:child_process'
import {existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync} from 'node:fs'
import {dirname, join} from 'node:path'
import {fileURLToPath} from 'node:url'
import {type CommandLine, type Outcome, outcomeOf} from './command-line.ts'
import {runInResident} from './resident-pool.ts'
import {checkEvent, checkResult} from './schemas.ts'
import {scratchFolder} from './scratch.ts'

export {scratchFolder}

export const ROOT = fileURLToPath(new URL('../..', import.meta.url))
export const BIN = join(ROOT, 'bin/run.js')

/** Every command line gets a process of its own, and every way to install gets an install. It takes twice as long. */
export const SHARES_NOTHING = Boolean(process.env.TEST_SHARE_NOTHING)

/** Node, or a library, reads these once, as it starts. */
const START_UP_VARIABLE = /^(NODE_|LANG$|LC_|COLUMNS$)/

export interface RunOptions {
  env?: Record<string, string | undefined>
  cwd?: string
  /** Without it, stdin is /dev/null. */
  input?: string | Uint8Array
}

/** oclif's installer keeps state of its own. */
function needsOwnProcess({bin, args, env}: CommandLine) {
  const mayInstall = args[0] === 'plugins' && !['create', 'verify'].includes(args[1])
  return bin !== BIN || mayInstall || Object.keys(env).some((name) => START_UP_VARIABLE.test(name))
}

/** A workspace and a home of its own, in which the built product runs with nothing of this machine's environment. */
export class Project {
  readonly root = scratchFolder()
  readonly home = scratchFolder()
  readonly state = join(this.home, '.local/state/terminal221b')
  readonly env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    HOME: this.home,
    // No test may reach the keychain of whoever runs it.
    TERMINAL221B_KEY_STORE: 'file',
  }

  readonly bin: string

  constructor(files: Record<string, string | Uint8Array> = {}, bin = BIN) {
    this.bin = bin
    this.write(files)
  }

  path(file: string) {
    return join(this.root, file)
  }

  write(files: Record<string, string | Uint8Array>, folder = this.root) {
    for (const [file, content] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, file)), {recursive: true})
      writeFileSync(join(folder, file), content)
    }
    return this
  }

  read(file: string) {
    return readFileSync(this.path(file), 'utf8')
  }

  userConfig(config: object) {
    return this.write({'.config/terminal221b/config.json': JSON.stringify(config)}, this.home)
  }

  projectConfig(config: object) {
    return this.write({'.terminal221b/config.json': JSON.stringify(config)})
  }

  git(...args: string[]) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'init.defaultBranch=main']
    return execFileSync('git', [...identity, ...args], {cwd: this.root, env: this.env, encoding: 'utf8', stdio: 'pipe'})
  }

  /** Commits everything, making the repository first if need be. */
  commit(message = 'Change') {
    if (!existsSync(this.path('.git'))) this.git('init', '-q')
    this.git('add', '-A')
    this.git('commit', '-q', '--allow-empty', '-m', message)
    return this
  }

  /** Starts the product with stdin open, for tests that signal it or feed it slowly. */
  start(args: string[], options: RunOptions = {}, stdin: 'pipe' | 'ignore' = 'pipe') {
    const child = spawn(process.execPath, [this.bin, ...args], {
      cwd: options.cwd ?? this.root,
      env: {...this.env, ...options.env},
      stdio: [stdin, 'pipe', 'pipe'],
    })
    const [out, err]: Buffer[][] = [[], []]
    child.stdin?.on('error', () => {})
    child.stdout!.on('data', (chunk) => out.push(chunk))
    child.stderr!.on('data', (chunk) => err.push(chunk))
    const finished = new Promise<Outcome>((resolve) => {
      child.on('close', (code) => resolve(outcomeOf(code, Buffer.concat(out), Buffer.concat(err))))
    })
    return {child, finished}
  }

  protected commandLine(args: string[], {env, cwd = this.root, input}: RunOptions): CommandLine {
    return {bin: this.bin, args, env: {...this.env, ...env}, cwd, input}
  }

  /** Reuses a process where it can. `start` always makes a new one. */
  run(args: string[], options: RunOptions = {}) {
    const line = this.commandLine(args, options)
    if (!SHARES_NOTHING && !needsOwnProcess(line)) return runInResident(line)

    const {child, finished} = this.start(args, options, options.input === undefined ? 'ignore' : 'pipe')
    child.stdin?.end(options.input)
    return finished
  }

  /** Runs with `--json`, and fails unless the document satisfies the command's result schema or is an error. */
  async json(args: string[], options: RunOptions = {}) {
    const end = args.includes('--') ? args.indexOf('--') : args.length
    const outcome = await this.run(args.toSpliced(end, 0, '--json'), options)
    if (!outcome.stdout) throw new Error(`${args.join(' ')} printed no document. Its stderr:\n${outcome.stderr}`)
    const document = JSON.parse(outcome.stdout)
    checkResult(args, document)
    return {...outcome, result: document, error: document.error}
  }

  /** Every journal's events, oldest run first, each checked against the event schema. */
  journals() {
    const folder = join(this.state, 'journals')
    const files = existsSync(folder) ? readdirSync(folder).filter((file) => file.endsWith('.jsonl')) : []
    return files.sort().map((file) => {
      const lines = readFileSync(join(folder, file), 'utf8').split('\n').slice(0, -1)
      return lines.map((line) => checkEvent(JSON.parse(line)))
    })
  }

  /** All the text that the product has stored in this home. */
  storedText() {
    const entries = readdirSync(this.home, {recursive: true, withFileTypes: true}).filter((entry) => entry.isFile())
    return entries.map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8')).join('\n')
  }
}
