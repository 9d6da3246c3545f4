import type {Socket} from 'node:net'

/** Pairs of sockets that are joined end to end, and can all be cut at once. */
export class Connections {
  readonly #open = new Set<Socket>()
  #isClosed = false

  /** Joins `near` to the socket that `dial` gives. If it gives none, `near` is closed. */
  async join(near: Socket, dial: () => Promise<Socket | undefined>): Promise<void> {
    this.#track(near)
    const far = await dial().catch(() => undefined)
    if (!far) return void near.destroy()
    this.#track(far)
    if (near.destroyed) return void far.destroy()
    near.on('close', () => far.destroySoon()).pipe(far)
    far.on('close', () => near.destroySoon()).pipe(near)
  }

  close(): void {
    this.#isClosed = true
    for (const socket of this.#open) socket.destroy()
  }

  #track(socket: Socket): void {
    this.#open.add(socket)
    // A client may finish writing and still wait for its answer.
    socket.allowHalfOpen = true
    socket.on('error', () => {}).on('close', () => this.#open.delete(socket))
    if (this.#isClosed) socket.destroy()
  }
}
