import {type ChildProcess, spawn} from 'node:child_process'
import type {Socket as UdpSocket} from 'node:dgram'
import type {Server, Socket} from 'node:net'
import {programAndArgs} from '../backend.ts'

const IDLE_MS = 3000

/** It opens each socket that it is asked for, and hands it over. No traffic passes through it. */
const PROGRAM = `
const open = {
  udp: (host, port, done) => require('node:dgram').createSocket('udp4').bind(port, host, done),
  listen: (host, port, done) => require('node:net').createServer().listen({host, port}, done),
  connect: (host, port, done) => new (require('node:net').Socket)({pauseOnCreate: true}).connect({host, port}, done),
}
process.on('message', ({id, kind, host, port}) => {
  const socket = open[kind](host, port, () => process.send({id}, socket, () => socket.close?.()))
  socket.on('error', ({code}) => process.send({id, code}))
})
process.on('disconnect', () => process.exit())`

interface Reply {
  readonly id: number
  readonly code?: string
}

/**
 * Gives this process sockets in the sandbox's network. A socket stays in the namespace where it was made, so a helper
 * makes it there. The helper is started when needed, and ends when idle.
 */
export class SocketBroker {
  readonly #enter: readonly string[]
  readonly #waiting = new Map<number, (code: string | undefined, handle?: unknown) => void>()
  #helper: ChildProcess | undefined
  #idle: NodeJS.Timeout | undefined
  #count = 0

  constructor(enter: readonly string[]) {
    this.#enter = enter
  }

  bindUdp(host: string, port: number): Promise<UdpSocket> {
    return this.#ask('udp', host, port)
  }

  listen(host: string, port: number): Promise<Server> {
    return this.#ask('listen', host, port)
  }

  connect(host: string, port: number): Promise<Socket> {
    return this.#ask('connect', host, port)
  }

  close(): void {
    clearTimeout(this.#idle)
    this.#helper?.kill('SIGKILL')
    this.#helper = undefined
    for (const settle of [...this.#waiting.values()]) settle('ECANCELED')
  }

  #ask<Handle>(kind: string, host: string, port: number): Promise<Handle> {
    const id = ++this.#count
    const helper = (this.#helper ??= this.#start())
    clearTimeout(this.#idle)
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, (code, handle) => {
        this.#waiting.delete(id)
        if (this.#waiting.size === 0) this.#idle = setTimeout(() => this.close(), IDLE_MS).unref()
        if (handle) resolve(handle as Handle)
        else reject(Object.assign(new Error(`${code} at ${host}:${port} in the sandbox`), {code}))
      })
      helper.send({id, kind, host, port})
    })
  }

  #start(): ChildProcess {
    const {program, args} = programAndArgs([...this.#enter, process.execPath, '--eval', PROGRAM])
    const helper = spawn(program, args, {
      env: {},
      cwd: '/',
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    const onLoss = (): void => void (this.#helper === helper && this.close())
    helper.on('error', onLoss).on('exit', onLoss)
    return helper.on('message', ({id, code}: Reply, handle) => this.#waiting.get(id)?.(code, handle))
  }
}
