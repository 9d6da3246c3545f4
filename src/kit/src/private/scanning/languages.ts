import type {ScannerStatus, ScanResult} from '@terminal221b/contracts/records/scan-result'
import {byText} from './order.ts'

/** Programming languages that the built-in code rules do not read, with their extensions. */
const WITHOUT_RULES: Readonly<Record<string, string>> = {
  Apex: 'apex trigger',
  'ASP.NET pages': 'aspx ascx cshtml razor',
  Astro: 'astro',
  Batch: 'bat cmd',
  C: 'c',
  'C or C++ headers': 'h',
  'C#': 'cs',
  'C++': 'cc cpp cxx hh hpp hxx',
  Clojure: 'clj cljs cljc',
  COBOL: 'cob cbl',
  CoffeeScript: 'coffee',
  ColdFusion: 'cfm cfc',
  Crystal: 'cr',
  Dart: 'dart',
  Elixir: 'ex exs',
  Erlang: 'erl',
  'F#': 'fs fsx',
  Fortran: 'f90 f95',
  Groovy: 'groovy',
  Haskell: 'hs',
  JSP: 'jsp jspx',
  Julia: 'jl',
  'Jupyter notebooks': 'ipynb',
  Kotlin: 'kt kts',
  Lua: 'lua',
  Move: 'move',
  Nim: 'nim',
  'Objective-C or MATLAB': 'm mm',
  OCaml: 'ml',
  Perl: 'pl pm',
  PHP: 'php phtml',
  PowerShell: 'ps1 psm1',
  R: 'r',
  Ruby: 'rb rake erb',
  Scala: 'scala',
  Swift: 'swift',
  Tcl: 'tcl',
  Terraform: 'tf',
  'Visual Basic': 'vb vbs',
  Vyper: 'vy',
  Zig: 'zig',
}
/** Those of them that the rules which come with an analyzer do read. */
const READ_BY: Readonly<Record<string, readonly string[]>> = {semgrep: ['PHP', 'Ruby']}

const FOLLOWED =
  /\.([cm]?[jt]s|[jt]sx|vue|svelte|html?|pyw?|java|go)$|(^|\/)(package\.json|[jt]sconfig[\w.-]*\.json|go\.mod|[\w-]+\.properties)$/i

/** Whether the code rules follow data into and out of a file like this, or read it to resolve imports. */
export const carriesData = (path: string): boolean => FOLLOWED.test(path)

export const codeRulesRan = (scanners: readonly ScannerStatus[]): boolean => scanners.some(({id}) => id === 'code')

/** Nothing where code was not looked at anyway, as with `--only secrets`. */
export function uncoveredLanguages(
  files: readonly string[],
  scanners: readonly ScannerStatus[],
): Pick<ScanResult, 'uncoveredLanguages'> {
  if (!codeRulesRan(scanners)) return {}
  const byExtension = new Map<string, number>()
  for (const path of files) {
    const extension = /\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? ''
    byExtension.set(extension, (byExtension.get(extension) ?? 0) + 1)
  }
  const read = scanners.flatMap(({id, status}) => (status === 'ran' && Object.hasOwn(READ_BY, id) && READ_BY[id]) || [])
  const rows = Object.entries(WITHOUT_RULES)
    .map(([language, extensions]) => ({
      language,
      files: extensions.split(' ').reduce((sum, extension) => sum + (byExtension.get(extension) ?? 0), 0),
    }))
    .filter(({language, files}) => files > 0 && !read.includes(language))
    .sort((a, b) => b.files - a.files || byText(a.language, b.language))
  return rows.length > 0 ? {uncoveredLanguages: rows} : {}
}
