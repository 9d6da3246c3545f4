// Which lines differ between two versions of a text.
export {bareLines, type Hunk, hunksBetween, inStretch, lineBefore, type Stretch} from '../private/text/line-changes.ts'
