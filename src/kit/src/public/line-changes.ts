// Which lines differ between two versions of a text.
export {bareLines, type Hunk, hunksBetween, isWithin, lineBefore, type Stretch} from '../private/text/line-changes.ts'
