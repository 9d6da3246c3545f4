import {type Command, lines, oneLine} from '@terminal221b/contracts'
import type {
  SecurityUpdateDatabaseInput,
  SecurityUpdateDatabaseResult,
} from '@terminal221b/contracts/commands/security-update-database'
import {formatBytes} from '@terminal221b/kit/text'
import {updateDatabase} from '../dependencies/database.ts'

const command: Command<SecurityUpdateDatabaseInput, SecurityUpdateDatabaseResult> = {
  run: updateDatabase,

  render: ({databases}) =>
    lines([
      ...databases.map(({ecosystem, status, bytes, path}) =>
        oneLine(`${ecosystem}: ${status === 'updated' ? 'updated' : 'up to date'}, ${formatBytes(bytes)} in ${path}`),
      ),
      'Check your dependencies with: terminal221b security scan --with osv-scanner',
    ]),
}

export default command
