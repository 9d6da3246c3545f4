import {fstatSync, lstatSync} from 'node:fs'
import {isatty} from 'node:tty'
import {oneLine} from '@terminal221b/contracts'
import type {CommandHost} from '../sandbox/command-host.ts'
import type {Containment} from '../sandbox/contain.ts'
import {diagnose, networkWarnings} from '../sandbox/diagnosis.ts'
import type {Plan} from '../sandbox/layers.ts'
import type {HostFilter} from '../sandbox/network/host-filter.ts'
import {orUndefined} from '../storage/disk.ts'
import {KB} from '../text/sizes.ts'
import {onDisk, spelledOut} from '../text/stray-bytes.ts'
import {OutputBuffer} from './output-buffer.ts'
import {type CommandEffects, type Approved, unlessEmpty} from './recording.ts'
import type {Ending} from './supervise.ts'

const CHECK_MS = 250
const MAX_ERROR_BYTES = 64 * KB
const UNSEEN =
  'If the sandbox is why it failed: it has no network and writes only in the workspace. --allow-host and --add-dir allow more.'
const NO_SESSION =
  'Here each command has a localhost of its own, and no single host can be granted. --network gives the whole network.'

const inodeOf = (path: string): number | undefined => orUndefined(() => lstatSync(onDisk(path)).ino)

/** Watches one command for what the sandbox did to it. */
export class Monitor {
  readonly #approved: Approved
  readonly #plan: Plan | undefined
  readonly #gitSupervisor: Containment['gitSupervisor']
  readonly #filter: HostFilter | undefined
  readonly #said: Set<string>
  readonly #host: CommandHost
  readonly #exposed = new AbortController()
  #timer: NodeJS.Timeout | undefined
  #errors: OutputBuffer | undefined

  /** A command on another machine has no `filter`. */
  constructor(
    approved: Approved,
    {plan, gitSupervisor}: Pick<Containment, 'plan' | 'gitSupervisor'>,
    {filter, said = new Set()}: {filter?: HostFilter; said?: Set<string>},
    host: CommandHost,
  ) {
    this.#approved = approved
    this.#plan = plan
    this.#gitSupervisor = gitSupervisor
    this.#filter = filter
    this.#said = said
    this.#host = host
    if (approved.job.background && filter) this.#watchHidden()
  }

  /** Aborts if a hidden file is replaced during a job. The mount that hid it goes with the old file. */
  get exposure(): AbortSignal {
    return this.#exposed.signal
  }

  /** For a command that has our own streams. A terminal stays a terminal, and two streams into one file keep their order. */
  errorListener(): ((text: string) => void) | undefined {
    const [out, errors] = [1, 2].map((descriptor) => fstatSync(descriptor))
    if (!this.#plan || isatty(2) || (out?.dev === errors?.dev && out?.ino === errors?.ino)) return undefined
    const buffer = (this.#errors = new OutputBuffer(MAX_ERROR_BYTES))
    return (text) => buffer.add(text)
  }

  stop(): void {
    clearInterval(this.#timer)
  }

  async soFar(output: string): Promise<string[]> {
    return [
      ...(await this.#warnings(output, false)),
      ...(this.#gitSupervisor?.review({failed: false, output}).warnings ?? []),
    ]
  }

  /** `output` is undefined if it went straight to the user. */
  async report(output: string | undefined, {status, ended}: Ending): Promise<Omit<CommandEffects, 'changed'>> {
    // Nobody reads a probe's warnings, and some are given only once.
    if (this.#approved.isProbe) return {warnings: []}
    const failed = status !== 0 && ended !== 'interrupted'
    const seen = output ?? this.#errors?.text
    const warnings = await this.#warnings(seen ?? '', failed)
    if (this.#plan && failed && seen === undefined && warnings.length === 0) warnings.push(UNSEEN)
    if (this.exposure.aborted) warnings.push(String(this.exposure.reason))
    const {failedSilently, warnings: noticed = []} = this.#gitSupervisor?.review({failed, output: seen ?? ''}) ?? {}
    warnings.unshift(...noticed)
    const {reached = [], refused} = this.#filter ?? {}
    return {
      warnings,
      failedSilently,
      reachedHosts: unlessEmpty(reached),
      refusedHosts: unlessEmpty(refused?.keys() ?? []),
    }
  }

  async #warnings(output: string, failed: boolean): Promise<string[]> {
    const plan = this.#plan
    if (!plan) return []
    const {job, record} = this.#approved
    const {root, readOnly, background} = job
    const attempt = {command: record.command, output, failed, root, readOnly, background, plan, isLocal: !!this.#filter}
    const lacksSession =
      job.hosts.length > 0
        ? !plan.hasEgress
        : background && this.#approved.backend?.mounts && !plan.enter && !plan.network
    return [
      ...(lacksSession ? [NO_SESSION] : []),
      ...(this.#filter ? networkWarnings(this.#filter, failed, this.#said) : []),
      ...(await diagnose(attempt, this.#host)),
    ].map(spelledOut)
  }

  #watchHidden(): void {
    const hidden = (this.#plan?.layers ?? []).filter(({access}) => access === 'hidden')
    const inodes = new Map(hidden.map(({path}) => [path, inodeOf(path)]))
    this.#timer = setInterval(() => {
      const [path] = [...inodes].find(([path, inode]) => (inodeOf(path) ?? inode) !== inode) ?? []
      if (path)
        this.#exposed.abort(
          `The job was stopped because ${oneLine(path)} was replaced, and is no longer hidden from it. Start it again.`,
        )
    }, CHECK_MS)
  }
}
