// Plain JavaScript, so that the resident process needs no compiler.
const EVENTS = ['exit', 'uncaughtException', 'SIGINT', 'SIGTERM', 'SIGHUP']

/** Changes the real environment, which `os.tmpdir` and time zones read, rather than the property. */
function setEnvironment(env) {
  for (const name of Object.keys(process.env)) Reflect.deleteProperty(process.env, name)
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value
}

/** Gives a function that takes off, and returns, the listeners that have been added since. */
function watchListeners(emitter, event) {
  const before = emitter.rawListeners(event)
  return () => {
    const added = emitter.rawListeners(event).filter((listener) => !before.includes(listener))
    for (const listener of added) emitter.off(event, listener)
    return added
  }
}

/**
 * Calls the host's `main` as if this process had been started for it, and gives the code that it exits with. The process
 * is then put back as it was. The standard streams are the caller's to see to.
 */
exports.runMain = async function runMain(main, {bin, args, env, cwd}) {
  const before = {env: {...process.env}, cwd: process.cwd(), argv: process.argv, exit: process.exit}
  const [takeExitListeners, ...others] = [
    ...EVENTS.map((event) => watchListeners(process, event)),
    ...[process.stdout, process.stderr].map((stream) => watchListeners(stream, 'error')),
  ]
  try {
    process.chdir(cwd)
    setEnvironment(env)
    process.argv = [process.execPath, bin, ...args]
    process.exitCode = await new Promise((resolve, reject) => {
      process.exit = (code) => resolve(code ?? process.exitCode ?? 0)
      main(args).catch(reject)
    })
    for (const listener of takeExitListeners()) listener(process.exitCode)
    return process.exitCode
  } finally {
    for (const take of others) take()
    Object.assign(process, {argv: before.argv, exit: before.exit, exitCode: undefined})
    setEnvironment(before.env)
    process.chdir(before.cwd)
  }
}
