import {execFileSync} from 'node:child_process'
import {appendFileSync, readdirSync, readFileSync, rmSync} from 'node:fs'
import {join} from 'node:path'
import {SECRET_RULES} from '@terminal221b/kit/secrets'
import {isBinary} from '@terminal221b/kit/text'
import {Project, scratchFolder} from '../support/cli.ts'
import {fakeSecretLine} from '../support/fake-secrets.ts'
import {compare, costOf, figure} from './measure.ts'
import {corpus, packageFolder} from './secrets-corpus.ts'
import {editedRepository} from './secrets-history.ts'
import {
  gitleaks,
  gitleaksLines,
  kingfisher,
  ourFindings,
  ours,
  ripgrep,
  secretlint,
  secretsIn,
} from './secrets-peers.ts'
import {genericSamples} from './secrets-samples.ts'

const root = corpus()

function textsIn(folder: string, name = /./): Buffer[] {
  return readdirSync(folder, {recursive: true, withFileTypes: true})
    .filter((entry) => entry.isFile() && name.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((path) => readFileSync(path))
    .filter((bytes) => !isBinary(bytes))
}

const megabytesIn = (folder: string) => textsIn(folder).reduce((sum, {length}) => sum + length, 0) / 1e6

const ourLines = (folder: string) => ourFindings(folder).map(({path, line}) => `${path}:${line}`)

async function speed() {
  const size = megabytesIn(root)
  figure('text in the corpus', size, 'MB')
  const {scan, rg} = await compare({scan: secretsIn(root), rg: ripgrep(root)}, 5)
  figure('--only secrets', scan.ms / 1000, 's')
  figure('--only secrets, CPU time against ripgrep', scan.cpuMs / rg.cpuMs, 'x', {atMost: 2.5})
  figure('--only secrets, wall time against ripgrep', scan.ms / rg.ms, 'x', {atMost: 2.5})
  figure('--only secrets, memory', scan.peakMb, 'MB', {atMost: 150})

  const peers = await compare({Gitleaks: gitleaks(root, 'dir'), Kingfisher: kingfisher(root)}, 1, 0)
  figure('times faster than Gitleaks', peers.Gitleaks.ms / scan.ms, 'x', {atLeast: 8})
  figure('times less CPU time than Gitleaks', peers.Gitleaks.cpuMs / scan.cpuMs, 'x', {atLeast: 8})
  figure('times faster than Kingfisher', peers.Kingfisher.ms / scan.ms, 'x')
  for (const [name, cost] of Object.entries({terminal221b: scan, ripgrep: rg, ...peers})) {
    figure(`${name}, speed`, size / (cost.cpuMs / 1000), 'MB per CPU s')
  }
  for (const [name, cost] of Object.entries(peers)) figure(`${name}, memory`, cost.peakMb, 'MB')
  const part = packageFolder('twisted')
  figure(
    'secretlint, speed on Twisted alone',
    megabytesIn(part) / ((await costOf(secretlint(part))).cpuMs / 1000),
    'MB per CPU s',
  )

  const withCode = await costOf(ours(root))
  figure('with code rules', withCode.ms / 1000, 's')
  figure('with code rules, memory', withCode.peakMb, 'MB')
}

async function growth() {
  const part = packageFolder('twisted')
  const copies = scratchFolder()
  for (let copy = 0; copy < 10; copy++) execFileSync('cp', ['-R', part, join(copies, String(copy))])
  const trees = await compare({one: secretsIn(part), ten: secretsIn(copies)}, 3)
  figure('ten times the files, CPU time', trees.ten.cpuMs / trees.one.cpuMs, 'x', {atMost: 11})

  const code = Buffer.concat(textsIn(root)).subarray(0, 100e6)
  const [small, large] = [new Project({'big.txt': code}), new Project()]
  for (let copy = 0; copy < 10; copy++) appendFileSync(large.path('big.txt'), code)
  const files = await compare({small: secretsIn(small.root), large: secretsIn(large.root)}, 1, 0)
  figure('a 1 GB file against 100 MB, CPU time', files.large.cpuMs / files.small.cpuMs, 'x', {atMost: 11})
  figure('a 100 MB file, memory', files.small.peakMb, 'MB')
  figure('a 1 GB file, memory', files.large.peakMb, 'MB', {atMost: 150})
  for (const folder of [copies, small.root, large.root]) rmSync(folder, {recursive: true})
}

async function history() {
  const repository = editedRepository(textsIn(packageFolder('mongoose'), /\.(?:js|ts)$/).map(String), 5000)
  const {scan, peer} = await compare({scan: ours(repository, '--history'), peer: gitleaks(repository, 'git')}, 1, 0)
  figure('--history over 5,000 commits', scan.ms / 1000, 's')
  figure('--history, times faster than Gitleaks', peer.ms / scan.ms, 'x', {atLeast: 1})
  figure('--history, times less CPU time than Gitleaks', peer.cpuMs / scan.cpuMs, 'x')
}

function recall() {
  const share = (files: Record<string, string>, linesOf: (folder: string) => string[]) =>
    (100 * new Set(linesOf(new Project(files).root)).size) / (Object.values(files).join('').split('\n').length - 1)
  const vendorRules = SECRET_RULES.filter(({source}) => source)
  const lines = (id: string) =>
    Array.from({length: 20}, (_, seed) => `${fakeSecretLine(id, `bench ${seed}`)}\n`).join('')
  const vendor = Object.fromEntries(vendorRules.map(({id}) => [`${id}.txt`, lines(id)]))
  const generic = genericSamples(50)
  figure(`generated tokens of ${vendorRules.length} formats found`, share(vendor, ourLines), '%', {atLeast: 100})
  figure('  by Gitleaks', share(vendor, gitleaksLines), '%')
  figure('random generic values found', share(generic, ourLines), '%', {atLeast: 95})
  figure('  by Gitleaks', share(generic, gitleaksLines), '%')
}

await speed()
recall()
await growth()
await history()
