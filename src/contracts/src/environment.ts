export type Environment = Readonly<Record<string, string | undefined>>

/** terminal221b's own folders under the XDG base directories, or its profile's. They may not exist yet. */
export interface Directories {
  readonly home: string
  readonly config: string
  readonly data: string
  readonly state: string
  readonly cache: string
}
