// The kit's public modules only re-export. esbuild would load everything that a plugin uses of one wherever it uses any
// of it, so a command that wants one constant would compile the whole scanner. The build therefore points each imported
// name at the private module that defines it.
import {readdirSync, readFileSync} from 'node:fs'
import {basename, join} from 'node:path'
import type {Plugin} from 'esbuild'
import {ROOT} from './packages.ts'

const PUBLIC = join(ROOT, 'src/kit/src/public')
const RE_EXPORT = /^export \{([^}]*)\} from '([^']+)'/gm
const STATIC_IMPORT = /^import (type )?\{([^}]*)\} from '@terminal221b\/kit\/([^']+)'/gm
const DYNAMIC_IMPORT = /const \{([^}]*)\} = await import\('@terminal221b\/kit\/([^']+)'\)/g
const ANY_IMPORT = /(from |import\(?\s*)'@terminal221b\/kit\//

/** The items of a list in braces, without its types. */
function valuesIn(list: string): string[] {
  return list
    .split(',')
    .map((item) => item.trim())
    .filter((item) => item !== '' && !item.startsWith('type '))
}

/** From `MODULE.NAME` to the path of the file that defines it. */
function definitions(): Map<string, string> {
  const paths = new Map<string, string>()
  for (const file of readdirSync(PUBLIC)) {
    for (const [, list = '', from = ''] of readFileSync(join(PUBLIC, file), 'utf8').matchAll(RE_EXPORT)) {
      for (const name of valuesIn(list)) paths.set(`${basename(file, '.ts')}.${name}`, join(PUBLIC, from))
    }
  }
  return paths
}

export function directKitImports(): Plugin {
  const paths = definitions()

  function pathOf(module: string, item: string): string {
    const name = /^\w+/.exec(item)?.[0]
    const path = paths.get(`${module}.${name}`)
    if (!path) throw new Error(`@terminal221b/kit/${module} does not export ${name}.`)
    return JSON.stringify(path)
  }

  function rewritten(source: string): string {
    const eachOf = (list: string, statement: (item: string) => string): string =>
      // The lines keep their numbers, for esbuild's messages.
      valuesIn(list).map(statement).join(';') + list.replace(/[^\n]/g, '')
    const direct = source
      .replace(STATIC_IMPORT, (_, typeOnly: string | undefined, list: string, module: string) =>
        eachOf(list, (item) => (typeOnly ? '' : `import {${item}} from ${pathOf(module, item)}`)),
      )
      .replace(DYNAMIC_IMPORT, (_, list: string, module: string) =>
        eachOf(list, (item) => `const {${item}} = await import(${pathOf(module, item)})`),
      )
    if (ANY_IMPORT.test(direct)) {
      throw new Error('Import from the kit by name: `import {a} from …` or `const {a} = await import(…)`.')
    }
    return direct
  }

  return {
    name: 'direct-kit-imports',
    setup(bundler) {
      bundler.onLoad({filter: /[\\/]plugins[\\/][^\\/]+[\\/]src[\\/].*\.tsx?$/}, ({path}) => ({
        contents: rewritten(readFileSync(path, 'utf8')),
        loader: path.endsWith('x') ? 'tsx' : 'ts',
      }))
    },
  }
}
