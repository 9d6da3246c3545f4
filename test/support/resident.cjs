// Runs command lines of the built product one after another, which spares each the start of Node and of its libraries.
const {subscribe} = require('node:diagnostics_channel')
const {closeSync, createReadStream, fstatSync, openSync, read, readdirSync} = require('node:fs')
const {join} = require('node:path')
const {setTimeout} = require('node:timers/promises')
const {builtLoader} = require('../../src/host/dist/built-modules.js')
const {runMain} = require('./run-main.cjs')

const root = join(__dirname, '../..')
const load = builtLoader()
const {main} = load(join(root, 'src/host/dist/main.js'))

/** Node has no dup2, but `open` gives the lowest descriptor that is free. */
function redirect(descriptor, path) {
  closeSync(descriptor)
  if (openSync(path, descriptor === 0 ? 'r' : 'a') !== descriptor) throw new Error(`Could not redirect to ${path}.`)
}

function isFileOrSocket(descriptor) {
  try {
    const stats = fstatSync(descriptor)
    return stats.isFile() || stats.isSocket()
  } catch {
    // It was the listing's own.
    return false
  }
}

/** What only the end of the process would end: timers, children, and open files and connections. */
function held() {
  const descriptors = readdirSync('/dev/fd').map(Number)
  return [...process.getActiveResourcesInfo(), ...descriptors.filter((number) => number > 2 && isFileOrSocket(number))]
}

/** Node keeps a connection open for the next request, and the server must see it end with the command. */
const connections = []
subscribe('net.client.socket', ({socket}) => connections.push(socket))

async function isLeftClean(heldBefore) {
  for (const socket of connections.splice(0)) socket.destroy()
  // Closing takes a few turns of the event loop.
  for (let turns = 5; turns > 0 && held().length > heldBefore; turns--) await setTimeout(2)
  return held().length <= heldBefore
}

/** Node cannot unload a module, and a test may yet change it. The build sends every computed `import` through this file. */
const hasLoadedOthersCode = () => Object.keys(require.cache).some((path) => path.endsWith('/dist/import.js'))

/** A stream for each command line, which leaves the descriptor open when it ends. */
function renewStdin() {
  const stdin = createReadStream('', {fd: 0, fs: {read, close: (_, done) => done()}})
  Object.defineProperty(process, 'stdin', {value: stdin, configurable: true})
}

process.on('message', async ({streams, ...line}) => {
  streams.forEach((path, descriptor) => redirect(descriptor, path))
  renewStdin()
  const heldBefore = held().length
  const code = await runMain((args) => main({root, load}, args), line)
  if (hasLoadedOthersCode() || !(await isLeftClean(heldBefore))) process.exit(code)
  process.send(code)
})
