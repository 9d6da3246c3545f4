import {isWithin} from '../storage/disk.ts'

/** What a command sees at a path and below it, until a deeper layer says otherwise. */
export interface Layer {
  /** Absolute, with links resolved. */
  readonly path: string
  /** `scratch` starts empty and `overlay` as the real folder. Both take writes that the host never sees. */
  readonly access: 'read' | 'write' | 'scratch' | 'overlay' | 'hidden'
  /** The host's file or folder that is shown here, if not the one at `path`. */
  readonly source?: string
}

/** Everything that a backend must enforce for one command. */
export interface Plan {
  /** Shallow ones first. What no layer covers is hidden. */
  readonly layers: readonly Layer[]
  /** Links of the host's that lie in a hidden folder and lead to something shown. */
  readonly links: readonly {readonly path: string; readonly target: string}[]
  /** Writable folders that hold something guarded, and so must not be renamed. */
  readonly pinned: readonly string[]
  readonly network: boolean
  /** Without the network: a filtering proxy answers for the hosts that it tries. */
  readonly hasEgress: boolean
  /** The words that start it inside the session's namespaces, if it has any. */
  readonly enter?: readonly string[]
  /** Whether Unix sockets may be made at all. True only if every one of the host's is out of sight. */
  readonly unixSockets: boolean
  readonly cwd: string
  readonly env: Readonly<Record<string, string>>
}

/** The layer that decides `path`. Of two at one path, the later wins. */
export function layerAt(layers: readonly Layer[], path: string): Layer | undefined {
  let deepest: Layer | undefined
  for (const layer of layers) {
    if (isWithin(path, layer.path) && layer.path.length >= (deepest?.path.length ?? 0)) deepest = layer
  }
  return deepest
}

/** Whether the host's own file at `path` can be seen. */
export function isShown(layers: readonly Layer[], path: string): boolean {
  const access = layerAt(layers, path)?.access
  return access !== undefined && access !== 'hidden' && access !== 'scratch'
}
