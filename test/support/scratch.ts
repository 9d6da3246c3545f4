import {mkdtempSync, realpathSync, rmSync} from 'node:fs'
import {tmpdir} from 'node:os'
import {join} from 'node:path'

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 't221b-test-')))
process.on('exit', () => rmSync(scratchRoot, {recursive: true, force: true}))

/** An empty folder that is removed when the tests end. */
export const scratchFolder = () => mkdtempSync(join(scratchRoot, 'x'))
