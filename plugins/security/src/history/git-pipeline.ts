import type {ChildProcess} from 'node:child_process'
import {CliError} from '@terminal221b/contracts'
import {type GitContext, startGit} from '@terminal221b/kit/git'

/** A replacement object would hide the real one, which a clone still gets. */
export const HISTORY_ENVIRONMENT = {GIT_NO_REPLACE_OBJECTS: '1', GIT_LITERAL_PATHSPECS: '1', GIT_FLUSH: '0'}
const KEPT_ERROR_LENGTH = 2000

function failureOf(child: ChildProcess, command: string | undefined): Promise<CliError | undefined> {
  let reason = ''
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (reason = (reason + text).slice(-KEPT_ERROR_LENGTH)))
  child.on('error', (error) => (reason = error.message))
  return new Promise((resolve) => {
    child.on('close', (status) => {
      resolve(status === 0 ? undefined : new CliError('program_failed', `git ${command} failed: ${reason.trim()}`))
    })
  })
}

/** Streams the output of `git PRODUCER | git CONSUMER`, and throws at its end if either failed. */
export async function* gitPipeline(
  context: GitContext,
  [producerArgs, consumerArgs]: readonly [readonly string[], readonly string[]],
  signal: AbortSignal,
): AsyncGenerator<Buffer> {
  const options = {env: HISTORY_ENVIRONMENT, signal}
  const consumer = startGit(context, consumerArgs, options)
  const producer = startGit(context, producerArgs, {...options, output: consumer.stdin})
  producer.stdin.destroy()
  // The producer has its own copy, and the consumer reads until every copy is closed.
  consumer.stdin.destroy()
  const failures = Promise.all([failureOf(consumer, consumerArgs[0]), failureOf(producer, producerArgs[0])])
  try {
    yield* consumer.stdout
    const failure = (await failures).find(Boolean)
    signal.throwIfAborted()
    if (failure) throw failure
  } finally {
    producer.kill()
    consumer.kill()
  }
}
