import type {ReportedFinding} from '@terminal221b/contracts'

/** The folder, inside the scratch folder, that an analyzer is pointed at. */
export const COPIES = 'copies'

/** Which requested file each copy stands for. A copy's name is its path from the scratch folder. */
export class Copies extends Map<string, string> {
  add(nameInFolder: string, path: string): string {
    const name = `${COPIES}/${nameInFolder}`
    this.set(name, path)
    return name
  }

  /** The requested file behind a name that a program reported, if there is one. */
  pathOf(name: string): string | undefined {
    return this.get(process.platform === 'win32' ? name.replaceAll('\\', '/') : name)
  }

  /** A finding or a failure, moved to the requested file; nothing if it is about some other file. */
  about<const Row extends Omit<ReportedFinding, 'path'> | {reason: string}>(
    name: string,
    row: Row,
  ): (Row & {path: string})[] {
    const path = this.pathOf(name)
    return path === undefined ? [] : [{...row, path}]
  }
}
