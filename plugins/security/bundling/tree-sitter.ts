import {readFileSync} from 'node:fs'
import type {Plugin} from 'esbuild'

const LATE_IMPORT = 'const { createRequire } = await import("module");'

export default {
  name: 'adapt-tree-sitter',
  setup(bundler) {
    // Made into CommonJS, this import would call the library's own `require` variable before that is set.
    bundler.onLoad({filter: /web-tree-sitter\.js$/}, ({path}) => {
      const source = readFileSync(path, 'utf8')
      if (!source.includes(LATE_IMPORT)) throw new Error(`${path} has changed. See whether it still needs this edit.`)
      return {contents: `import {createRequire} from 'node:module'\n${source.replace(LATE_IMPORT, '')}`}
    })
  },
} satisfies Plugin
