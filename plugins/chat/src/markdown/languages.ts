// CodeMirror's stream parsers. They read one line at a time and never look ahead, which suits text that is still arriving.
import {c, clike, cpp, csharp, dart, java, kotlin, objectiveC, scala} from '@codemirror/legacy-modes/mode/clike'
import {clojure} from '@codemirror/legacy-modes/mode/clojure'
import {cmake} from '@codemirror/legacy-modes/mode/cmake'
import {css, less, sCSS} from '@codemirror/legacy-modes/mode/css'
import {dockerFile} from '@codemirror/legacy-modes/mode/dockerfile'
import {erlang} from '@codemirror/legacy-modes/mode/erlang'
import {go} from '@codemirror/legacy-modes/mode/go'
import {groovy} from '@codemirror/legacy-modes/mode/groovy'
import {haskell} from '@codemirror/legacy-modes/mode/haskell'
import {http} from '@codemirror/legacy-modes/mode/http'
import {javascript, json, typescript} from '@codemirror/legacy-modes/mode/javascript'
import {julia} from '@codemirror/legacy-modes/mode/julia'
import {lua} from '@codemirror/legacy-modes/mode/lua'
import {fSharp, oCaml} from '@codemirror/legacy-modes/mode/mllike'
import {nginx} from '@codemirror/legacy-modes/mode/nginx'
import {perl} from '@codemirror/legacy-modes/mode/perl'
import {powerShell} from '@codemirror/legacy-modes/mode/powershell'
import {properties} from '@codemirror/legacy-modes/mode/properties'
import {protobuf} from '@codemirror/legacy-modes/mode/protobuf'
import {python} from '@codemirror/legacy-modes/mode/python'
import {r} from '@codemirror/legacy-modes/mode/r'
import {ruby} from '@codemirror/legacy-modes/mode/ruby'
import {rust} from '@codemirror/legacy-modes/mode/rust'
import {shell} from '@codemirror/legacy-modes/mode/shell'
import {mySQL, pgSQL, standardSQL} from '@codemirror/legacy-modes/mode/sql'
import {swift} from '@codemirror/legacy-modes/mode/swift'
import {toml} from '@codemirror/legacy-modes/mode/toml'
import {html, xml} from '@codemirror/legacy-modes/mode/xml'
import {yaml} from '@codemirror/legacy-modes/mode/yaml'
import type {StreamParser, StringStream} from '@codemirror/streamparser'

export {StringStream} from '@codemirror/streamparser'

export type Language = StreamParser<unknown>

const wordSet = (words: string): Record<string, true> =>
  Object.fromEntries(words.split(' ').map((word) => [word, true]))

function lineComment(stream: StringStream): string {
  stream.skipToEnd()
  return 'comment'
}

/** For a language that has no parser of its own, and whose strings and comments are C's. */
function likeC(name: string, keywords: string, options: Partial<Parameters<typeof clike>[0]>): Language {
  return clike({name, keywords: wordSet(keywords), atoms: wordSet('true false null'), ...options})
}

const FLOW = 'if else for while do return break continue try catch new'

const php = likeC(
  'php',
  `${FLOW} elseif foreach as switch case default match finally throw yield function fn class interface trait enum extends implements instanceof namespace use public protected private static abstract final readonly const echo require require_once include include_once`,
  {multiLineStrings: true, hooks: {'#': (stream: StringStream) => stream.peek() !== '[' && lineComment(stream)}},
)

const solidity = likeC(
  'solidity',
  `${FLOW} pragma import using contract interface library abstract is function modifier constructor event emit error revert require assert struct enum mapping public private internal external view pure payable virtual override constant immutable returns memory storage calldata unchecked assembly delete`,
  {isReservedIdentifier: (word) => /^(address|bool|string|(u?int|bytes)\d*)$/.test(word)},
)

const hcl = likeC('hcl', 'terraform provider resource data module variable output locals dynamic for in if', {
  hooks: {'#': lineComment},
})

/** By the names that follow a fence, and by file extensions. */
const LANGUAGES: Readonly<Record<string, Language>> = {
  'c h': c,
  'clojure clj cljs edn': clojure,
  cmake,
  'cpp c++ cc cxx hpp hh': cpp,
  'csharp c# cs': csharp,
  css,
  dart,
  'dockerfile docker containerfile': dockerFile,
  'erlang erl': erlang,
  'fsharp f# fs': fSharp,
  'go golang': go,
  'groovy gradle jenkinsfile': groovy,
  'haskell hs': haskell,
  'hcl terraform tf tfvars': hcl,
  'html htm vue svelte': html,
  http,
  'ini properties env dotenv cfg': properties,
  java,
  'javascript js jsx mjs cjs node': javascript,
  'json jsonc json5 jsonl ndjson sarif': json,
  'julia jl': julia,
  'kotlin kt kts': kotlin,
  less,
  lua,
  'mysql mariadb': mySQL,
  nginx,
  'objective-c objectivec objc': objectiveC,
  'ocaml ml mli': oCaml,
  'perl pl pm': perl,
  php,
  'postgresql postgres pgsql psql': pgSQL,
  'powershell pwsh ps1 psm1': powerShell,
  'protobuf proto': protobuf,
  'python python3 py pyi': python,
  r,
  'ruby rb gemfile rakefile': ruby,
  'rust rs': rust,
  'scala sbt': scala,
  scss: sCSS,
  'shell sh bash zsh ksh console makefile make mk': shell,
  'solidity sol': solidity,
  'sql sqlite': standardSQL,
  swift,
  toml,
  'typescript ts tsx mts cts': typescript,
  'xml svg xsd xsl plist csproj': xml,
  'yaml yml': yaml,
}

export const BY_NAME: ReadonlyMap<string, Language> = new Map(
  Object.entries(LANGUAGES).flatMap(([names, language]) => names.split(' ').map((name) => [name, language] as const)),
)
