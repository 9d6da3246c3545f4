// sed, awk and jq take programs, and a program can write, run or read more than its input. These accept the plain ones.

/** Seds disagree on whether a delimiter inside brackets ends the expression, so that is not accepted. */
function expression(delimiter: string): string {
  const item = String.raw`(?:\[:\w+:\]|[^\][\n${delimiter}])`
  return String.raw`(?:\\.|\[(?:\^|(?!\^))(?:\]|${item})${item}*\]|[^\\[\n${delimiter}])*`
}

const ADDRESS = String.raw`(?:\d+(?:~\d+)?|\+\d+|\$|/${expression('/')}/I?)`
const SUBSTITUTIONS = ['/', '|', '#', ',', '@', ':'].map(
  (mark) => String.raw`s[${mark}]${expression(mark)}[${mark}](?:\\.|[^\\\n${mark}])*[${mark}][gpiI\d]*`,
)
const SED_COMMAND = new RegExp(
  String.raw`\s*(?:${ADDRESS}(?:,${ADDRESS})?)? *(?:! *)?(?:\{|(?:[pdqnN=l}]|${SUBSTITUTIONS.join('|')}) *(?:[;\n]|(?=\})|$))`,
  'gy',
)
const MAX_PROGRAM_LENGTH = 2000

export function isPlainSed(script: string): boolean {
  return script.length <= MAX_PROGRAM_LENGTH && script.replace(SED_COMMAND, '').trim() === ''
}

export function isPlainAwk(program: string): boolean {
  const afterPrint = program.includes('print') ? program.slice(program.indexOf('print')) : ''
  return (
    !/system|getline|ENVIRON|ARG[VC]|SYMTAB|extension|@|\\\n|\|/.test(program.replaceAll('||', ' ')) &&
    !afterPrint.includes('>')
  )
}

export function isPlainJq(filter: string): boolean {
  return !/(?<![.\w])(env|import|include|modulemeta)\b|\$\s*ENV/.test(filter)
}
