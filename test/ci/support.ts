import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {ROOT} from '../support/cli.ts'

/** The YAML examples of docs/guides/ci.md that have this in them. */
export function recipes(marker: string) {
  const blocks = readFileSync(join(ROOT, 'docs/guides/ci.md'), 'utf8').matchAll(/^```yaml\n([^]*?)^```/gm)
  return Array.from(blocks, ([, recipe]) => recipe).filter((recipe) => recipe.includes(marker))
}

const unescaped = (text: string, codes: string[]) =>
  codes.reduce((rest, code) => rest.replaceAll(code, decodeURIComponent(code)), text)

/** The commands that GitHub's runner would take from a step's output, of its present form and its older one. */
export function workflowCommands(output: string) {
  const commands: {name: string; properties: Record<string, string>; message: string}[] = []
  let resume: string | undefined
  for (const line of output.replace(/\p{Cf}/gu, '').split(/\r\n?|\n/)) {
    const [, name, list = '', data = ''] =
      /^\s*::([\w-]+)(?: (.*?))?::(.*)$/s.exec(line) ?? /##\[([\w-]+)(?: (.*?))?\](.*)$/s.exec(line) ?? []
    if (resume !== undefined) resume = name === resume ? undefined : resume
    else if (name === 'stop-commands') resume = data
    else if (name) {
      const pairs = list.split(',').map((pair) => /^(\w+)=(.*)$/s.exec(pair) ?? [])
      const properties = pairs.map(([, key, value = '']) => [
        key,
        unescaped(value, ['%0D', '%0A', '%3A', '%2C', '%25']),
      ])
      commands.push({name, properties: Object.fromEntries(properties), message: unescaped(data, ['%0D', '%0A', '%25'])})
    }
  }
  return commands
}

export const annotatedFiles = (output: string) =>
  workflowCommands(output).flatMap(({properties}) => properties.file ?? [])
