import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {hookInput} from '../hook/support.ts'
import {BIN, Project} from '../support/cli.ts'
import {compare, figure} from './measure.ts'

const project = new Project({'src/a.ts': ''}).userConfig({policy: {deny: ['git push'], allow: ['npm test']}})

/** Each goes through a shell, as a hook does. */
function job(name: string, input: string, ...args: string[]) {
  const path = join(project.home, `${name}.json`)
  writeFileSync(path, input)
  return {argv: ['/bin/sh', '-c', '"$@" <"$0"', path, process.execPath, ...args], cwd: project.root, env: project.env}
}
const gate = (tool: string, input: object) => job(tool, hookInput(project, tool, input), BIN, 'agents', 'gate')

const {node, command, write} = await compare(
  {
    node: job('node', '', '-e', '0'),
    command: gate('Bash', {command: 'npm test 2>&1 | tail -n 20 && git push origin main'}),
    write: gate('Write', {file_path: project.path('src/a.ts'), content: 'export const answer = 42\n'.repeat(200)}),
  },
  41,
)

const denials = project.journals()[0].filter(({decision}) => decision === 'denied')
if (denials.length < 41) throw new Error('The hook did not judge and journal each command.')

figure('node -e 0', node.ms, 'ms')
figure('agents gate, a command that is denied', command.ms / node.ms, 'x node', {atMost: 4})
figure('agents gate, a write of 200 lines', write.ms / node.ms, 'x node', {atMost: 4})
