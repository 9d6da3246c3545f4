import {dirname, resolve} from 'node:path'
import {CliError, validated} from '@terminal221b/contracts'
import type {SessionFixture} from '@terminal221b/contracts/records/session-fixture'
import validateFixture from '@terminal221b/contracts/validators/session-fixture'
import {readJsonFile} from '@terminal221b/kit/json'

/** Its `workspaceRoot` is made absolute. */
export function readFixture(path: string): SessionFixture {
  const fixture = validated(validateFixture, readJsonFile(path), {name: path, code: 'invalid_input'})
  const firstWithId = new Map<string, number>()
  for (const [index, {id}] of fixture.commandReviews.entries()) {
    if (firstWithId.has(id)) {
      const problem = `commandReviews[${index}].id repeats commandReviews[${firstWithId.get(id)}].id`
      throw new CliError('invalid_input', `${path}: ${problem}.`, ['Give each review an id of its own.'])
    }
    firstWithId.set(id, index)
  }
  return {...fixture, workspaceRoot: resolve(dirname(path), fixture.workspaceRoot)}
}
