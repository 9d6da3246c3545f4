// The functions that a command's fix adds to a file.
import {type Define, helperWithImports} from '../helper-imports.ts'
import type {Provided} from '../languages/dialect.ts'
import {dialectOf} from '../languages/index.ts'
import {isTyped} from '../languages/javascript.ts'
import type {SourceFile} from '../source-file.ts'
import type {Quote} from './shell-words.ts'

/** What is done to a value: it is quoted, escaped for the quotes that it is in, or kept from being an option. */
export type Escaping = Quote | '-'

type Definition = readonly [name: string, define: Define]

const raw = String.raw
const TICK = '`'

const javascript = (signature: string): Record<Escaping, Definition> => ({
  '': [
    'shellQuote',
    (name) => raw`function ${name}${signature} {
  const text = String(value);
  return /^[\w+=:,./@-]+$/.test(text) ? text : "'" + text.replace(/'/g, "'\\''") + "'";
}`,
  ],
  "'": [
    'inSingleQuotes',
    (name) => raw`function ${name}${signature} {
  return String(value).replace(/'/g, "'\\''");
}`,
  ],
  '"': [
    'inDoubleQuotes',
    (name) => raw`function ${name}${signature} {
  return String(value).replace(/[\\$${TICK}"]/g, (mark) => '\\' + mark);
}`,
  ],
  // To throw in a callback would end the process.
  '-': [
    'notOption',
    (name) => `function ${name}${signature} {
  const text = String(value);
  return text.startsWith('-') ? './' + text : text;
}`,
  ],
})

const PYTHON: Partial<Record<Escaping, Definition>> = {
  "'": [
    '_in_single_quotes',
    (name) => raw`def ${name}(value):
  return str(value).replace("'", "'\\''")`,
  ],
  '"': [
    '_in_double_quotes',
    (name, use) => raw`def ${name}(value):
  return ${use('re')}.sub(r'([\\$${TICK}"])', r"\\\1", str(value))`,
  ],
  '-': [
    '_not_option',
    (name) => `def ${name}(value):
  text = str(value)
  if text.startswith("-"):
    raise ValueError("An argument may not start with a dash")
  return text`,
  ],
}

const JAVA: Record<Escaping, Definition> = {
  '': [
    'shellQuote',
    (name) => raw`private static String ${name}(Object value) {
  return "'" + String.valueOf(value).replace("'", "'\\''") + "'";
}`,
  ],
  "'": [
    'inSingleQuotes',
    (name) => raw`private static String ${name}(Object value) {
  return String.valueOf(value).replace("'", "'\\''");
}`,
  ],
  '"': [
    'inDoubleQuotes',
    (name) => raw`private static String ${name}(Object value) {
  return String.valueOf(value).replaceAll("[\\\\$${TICK}\"]", "\\\\$0");
}`,
  ],
  '-': [
    'notOption',
    (name) => `private static String ${name}(Object value) {
  String text = String.valueOf(value);
  if (text.startsWith("-")) {
    throw new IllegalArgumentException("An argument may not start with a dash");
  }
  return text;
}`,
  ],
}

const GO: Record<Escaping, Definition> = {
  '': [
    'shellQuote',
    (name, use) => raw`func ${name}(text string) string {
  return "'" + ${use('strings')}.ReplaceAll(text, "'", "'\\''") + "'"
}`,
  ],
  "'": [
    'inSingleQuotes',
    (name, use) => raw`func ${name}(text string) string {
  return ${use('strings')}.ReplaceAll(text, "'", "'\\''")
}`,
  ],
  '"': [
    'inDoubleQuotes',
    (name, use) => raw`func ${name}(text string) string {
  return ${use('regexp')}.MustCompile("[\\\\$${TICK}\"]").ReplaceAllString(text, "\\$0")
}`,
  ],
  '-': [
    'notOption',
    (name, use) => `func ${name}(text string) string {
  if ${use('strings')}.HasPrefix(text, "-") {
    return "./" + text
  }
  return text
}`,
  ],
}

/** The function that treats a value so. All but Go's and `shlex.quote` take a value of any type. */
export function functionFor(file: SourceFile, escaping: Escaping): Provided {
  const tables = {python: PYTHON, java: JAVA, go: GO} as Record<string, typeof PYTHON | undefined>
  const definition = (tables[file.language] ?? javascript(isTyped(file) ? '(value: unknown): string' : '(value)'))[
    escaping
  ]
  if (definition) return helperWithImports(file, ...definition)
  const {name, edits} = dialectOf(file).imported(file, 'shlex')
  return {name: `${name}.quote`, edits}
}

export const dashCaveat = ({language}: SourceFile): string =>
  language === 'python' || language === 'java'
    ? 'A value that starts with a dash is refused with an exception, since it would be an option.'
    : 'A value that starts with a dash gets ./ ahead of it, since it would be an option.'
