// Makes this process ready to import any source file, with no build: `node --import ./scripts/source/prepare.js`.
import {INSTALLATION} from './register.js'

const {updateInstallation} = await import('./installation.ts')
await updateInstallation(INSTALLATION)

export const root = INSTALLATION
