import {renameSync, symlinkSync} from 'node:fs'
import type {Disk} from '../storage/disk.ts'
import {onDisk} from '../text/stray-bytes.ts'

/** Undoes something that a command did and no mount could prevent. */
export interface Correction {
  readonly path: string
  /** Where what is at the path goes. */
  readonly aside?: string
  /** The link that is then made at the path. */
  readonly target?: string
  readonly warning: string
}

export async function asideFor(path: string, disk: Disk): Promise<string> {
  let aside = `${path}.untrusted`
  while (await disk.kindOf(aside)) aside += '~'
  return aside
}

/** On this machine. Returns the warning. */
export function correct({path, aside, target, warning}: Correction): string {
  if (aside) renameSync(onDisk(path), onDisk(aside))
  if (target) symlinkSync(onDisk(target), onDisk(path))
  return warning
}
