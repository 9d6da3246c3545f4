import {homedir} from 'node:os'
import {isAbsolute, join} from 'node:path'
import {type Directories, type Environment, profileOf} from '@terminal221b/contracts'

export function directoriesOf(env: Environment): Directories {
  const home = env.HOME || homedir()
  const profile = profileOf(env)
  // Beside the usual folders, since the one for data is itself a case store.
  const own = profile ? join('terminal221b-profiles', profile) : 'terminal221b'
  // The XDG specification says to ignore a relative path.
  const under = (base: string | undefined, usual: string): string =>
    join(base && isAbsolute(base) ? base : join(home, usual), own)
  return {
    home,
    config: under(env.XDG_CONFIG_HOME, '.config'),
    data: under(env.XDG_DATA_HOME, '.local/share'),
    state: under(env.XDG_STATE_HOME, '.local/state'),
    cache: under(env.XDG_CACHE_HOME, '.cache'),
  }
}
