// Which lines differ between two versions of a text.
export {bareLines, type Hunk, hunksBetween, inRange, lineBefore, type LineRange} from '../private/text/line-changes.ts'
