import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {BIN, Project, ROOT} from '../support/cli.ts'
import {modelServer} from '../support/model-server.ts'
import {compare, figure} from './measure.ts'

const server = await modelServer('An answer in a few words, streamed in several pieces.')
const source = readFileSync(join(ROOT, 'src/kit/src/private/outbound/selection.ts'), 'utf8')
const project = new Project({
  'selection.ts': source,
  'settings.py': 'import yaml\n\ndef load(text):\n    return yaml.load(text)\n',
})
const env = {...project.env, ...server.env}
const job = (...args: string[]) => ({argv: [process.execPath, ...args], cwd: project.root, env, statuses: [0, 2]})

const {node, help, scan, ask} = await compare(
  {
    node: job('-e', '0'),
    help: job(BIN, '--help'),
    scan: job(BIN, 'security', 'scan', 'settings.py'),
    ask: job(BIN, 'ask', 'How are files selected?'),
  },
  25,
)
server.close()

figure('node -e 0', node.ms, 'ms')
figure('--help', help.ms / node.ms, 'x node', {atMost: 4})
figure('security scan of one file that is parsed and has a finding', scan.ms / node.ms, 'x node', {atMost: 5})
figure('ask, whole, against a loopback server', ask.ms / node.ms, 'x node', {atMost: 7})
figure('ask, peak memory', ask.peakMb, 'MB', {atMost: 120})
