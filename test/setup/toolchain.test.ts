import {execFileSync, spawnSync} from 'node:child_process'
import {realpathSync} from 'node:fs'
import {expect} from 'chai'
import {BIN, Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {checkResult} from '../support/schemas.ts'

describe('install plans', () => {
  needsPrograms('bwrap', 'pacman', 'apt-cache', 'tar')

  /** The product with no network, on a system whose os-release and package indexes are the test's own. */
  function onSystem(osRelease: string, packages: string[], args: string[]) {
    const system = new Project({'os-release': osRelease, 'db/local/ALPM_DB_VERSION': '9\n', 'db/sync/.keep': ''})
    system.write({
      'pacman.conf': `[options]\nDBPath = ${system.path('db')}\nSigLevel = Never\n[extra]\nServer = file:///absent\n`,
      'apt/status': packages
        .map(
          (name) => `Package: ${name}\nStatus: install ok installed\nVersion: 1\nArchitecture: all\nDescription: x\n`,
        )
        .join('\n'),
      ...Object.fromEntries(
        packages.map((name) => [`index/${name}-1-1/desc`, `%NAME%\n${name}\n\n%VERSION%\n1-1\n\n`]),
      ),
    })
    execFileSync('tar', ['-czf', '../db/sync/extra.db', ...packages.map((name) => `${name}-1-1`)], {
      cwd: system.path('index'),
    })
    const mounts = [
      [
        '--ro-bind',
        '/',
        '/',
        '--dev',
        '/dev',
        '--unshare-net',
        '--tmpfs',
        '/var/lib/apt/lists',
        '--tmpfs',
        '/var/cache/apt',
      ],
      ['--ro-bind', system.path('os-release'), realpathSync('/etc/os-release')],
      ['--ro-bind', system.path('pacman.conf'), '/etc/pacman.conf'],
      ['--ro-bind', system.path('apt/status'), '/var/lib/dpkg/status'],
    ]
    const options = {env: system.env, cwd: system.root, encoding: 'utf8'} as const
    const {status, stdout} = spawnSync('bwrap', [...mounts.flat(), process.execPath, BIN, ...args, '--json'], options)
    checkResult(args, JSON.parse(stdout))
    return {status, ...JSON.parse(stdout)}
  }

  it('asks pacman what is official, and treats solana-cli as an AUR candidate unless it is', () => {
    const omarchy = 'ID=omarchy\nID_LIKE="arch linux"\n'
    const plan = onSystem(omarchy, ['gitleaks', 'cargo-audit'], ['setup', 'omarchy', '--dry-run'])
    expect(plan).to.deep.include({
      status: 0,
      command: 'sudo pacman -S --needed gitleaks cargo-audit',
      aur: ['solana-cli'],
    })
    expect(plan.packages).to.deep.include({name: 'trivy', found: false})
    expect(plan.manual.map(({how}) => how)).to.include('pipx install slither-analyzer')
    const official = onSystem('ID=arch\n', ['solana-cli'], ['setup', 'omarchy', '--dry-run'])
    expect(official).to.deep.include({command: 'sudo pacman -S --needed solana-cli', aur: []})
  })

  it('plans with apt on an Ubuntu relative, and refuses omarchy there or without --dry-run', () => {
    const mint = 'ID=linuxmint\nID_LIKE="ubuntu debian"\n'
    const plan = onSystem(mint, ['bubblewrap', 'gitleaks'], ['setup', 'plan'])
    expect(plan).to.include({system: 'ubuntu', command: 'sudo apt install bubblewrap gitleaks'})
    expect(plan.manual.map(({name}) => name)).to.include('trivy')
    expect(onSystem(mint, ['trivy'], ['setup', 'omarchy', '--dry-run']).error.message).to.include('not Arch-like')
    expect(onSystem('ID=arch\n', ['trivy'], ['setup', 'omarchy']).status).to.equal(1)
  })
})
