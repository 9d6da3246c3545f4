// A project that has been in use: it has settings, a key, a baseline, a change, a stored case and a session.
import {expect} from 'chai'
import {diffOf, numbered} from '../../plugins/patch/test/support.ts'
import {Project} from '../support/cli.ts'
import {fakeSecretLine} from '../support/fake-secrets.ts'
import {modelServer, toolCall} from '../support/model-server.ts'

/** Longer than a disk page, so that a file which holds it can be written in part. */
const LONG = 'x'.repeat(9000)
const words = (line: string) => line.split(' ').map((word) => word.replace('LONG', LONG))

export const NEW_CASE =
  '--program library --policy terms.txt --policy-url https://library.example.com/terms --pays-for website ' +
  '--in-scope https://library.example.com/loans --asset https://library.example.com/loans/renewals --objective LONG'

export const KEY = 'scripted-key-0123456789'

/** In a command line, LONG stands for a long text and `first` for the session's id. */
export async function livedIn(project = new Project()) {
  const server = await modelServer((_response, {body, raw}) =>
    body.messages.length === 1 && raw.includes('"Edit') ? toolCall('write', {path: 'new.txt', content: LONG}) : 'Done.',
  )
  const unsafe = (count: number) =>
    `import yaml\n${Array.from({length: count}, (_, at) => `yaml.load(f${at})\n`).join('')}`
  Object.assign(project.env, server.env)
  project
    .write({
      'app.py': unsafe(40),
      'notes.txt': numbered(1000),
      'terms.txt': 'Test the loans.\n',
      'report.json': '{"from": "an earlier scan"}\n',
      'first.diff': diffOf('terms.txt', 'Test the loans.\n', 'Test only the loans.\n'),
      'second.diff': diffOf('notes.txt', numbered(1000), numbered(1001)),
    })
    .projectConfig({model: 'scripted', policy: {allow: ['make']}})
    .userConfig({policy: {deny: ['git push *']}})
    .write({'.bashrc': `# ${'-'.repeat(4050)}\n`}, project.home)
    .write({'.env': `${fakeSecretLine('npm-token')}\n`, 'settings.py': `${fakeSecretLine('npm-token')}\n`})
    .commit()

  let sessionId = ''
  const argsOf = (line: string) => words(line).map((word) => (word === 'first' ? sessionId : word))
  for (const line of [
    'security baseline',
    'auth login anthropic',
    'case keygen desk --trust',
    'patch apply first.diff --yes',
    `case new case.json ${NEW_CASE}`,
    'case store put case.json --entry loans',
    'run LONG',
  ]) {
    const {code, result, stdout} = await project.json(argsOf(line), {input: line.startsWith('auth') ? KEY : undefined})
    expect(code, stdout).to.equal(0)
    sessionId = result.sessionId
  }
  project.write({'app.py': unsafe(41)})
  return {project, server, argsOf}
}
