#!/usr/bin/env node
// Runs the product from source. `TERMINAL221B_TRACE= bin/dev.js` leaves out the stack traces.
const {pathToFileURL} = require('node:url')

process.env.TERMINAL221B_TRACE ??= '1'

import('../scripts/source/prepare.js').then(async ({root}) => {
  const {main} = await import('../src/host/src/main.ts')
  await main({root, load: (path) => import(pathToFileURL(path).href)}, process.argv.slice(2))
})
