import {existsSync, lstatSync, mkdirSync, readFileSync, realpathSync, statSync} from 'node:fs'
import {join, resolve} from 'node:path'
import {CliError, type RunContext} from '@terminal221b/contracts'
import type {
  SecurityHookInstallInput,
  SecurityHookInstallResult,
} from '@terminal221b/contracts/commands/security-hook-install'
import {shellWord} from '@terminal221b/contracts/shell-words'
import {askHooksFolder, refusalOf} from '@terminal221b/kit/git'
import {createFile} from '@terminal221b/kit/storage'
import {decodeText} from '@terminal221b/kit/text'

const MARK = '# Written by `terminal221b security hook install`. Delete this file to remove the hook.'

/** Editors and git clients often run hooks with a bare PATH, so the hook remembers where we are installed. */
function hookScript(scan: string): string {
  return `#!/bin/sh
${MARK}
node=${shellWord(process.execPath)}
program=${shellWord(realpathSync(process.argv[1] ?? ''))}
if [ -x "$node" ] && [ -f "$program" ]; then
  set -- "$node" "$program"
elif command -v terminal221b >/dev/null; then
  set -- terminal221b
else
  echo "terminal221b was not found, so this commit cannot be scanned. Install it, or delete $0." >&2
  exit 1
fi
exec "$@" ${scan}
`
}

async function hooksFolder(context: RunContext): Promise<string> {
  const {status, stdout, stderr} = await askHooksFolder(context)
  if (status !== 0) {
    const {cause, fix} = refusalOf(stderr, 'Run this inside a repository, or name one with --workspace.')
    throw new CliError('program_failed', `A hook needs a git repository, and git says: ${cause}.`, [fix])
  }
  const folder = resolve(context.workspace.root, decodeText(stdout).replace(/\n$/, ''))
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new CliError('refused', `Git looks for hooks in ${folder}, which is not a folder.`, [
      'See where that is set with: git config --show-origin core.hooksPath',
    ])
  }
  return folder
}

export async function installHook(
  input: SecurityHookInstallInput,
  context: RunContext,
): Promise<SecurityHookInstallResult> {
  const scan = `security scan --staged --fail-on ${input.failOn}${input.only ? ` --only ${input.only}` : ''}`
  const script = hookScript(scan)
  const folder = await hooksFolder(context)
  const path = join(folder, 'pre-commit')

  const present = lstatSync(path, {throwIfNoEntry: false})
  if (present) {
    const text = present.isFile() ? readFileSync(path, 'utf8') : ''
    if (text === script && present.mode & 0o100) return {path, status: 'unchanged'}
    throw new CliError('already_exists', `${path} already exists, and was left as it is.`, [
      text.includes(MARK)
        ? 'It is an earlier terminal221b hook. To replace it, delete it and run this again.'
        : `Add this line to it, or to your hook manager's config: terminal221b ${scan} || exit 1`,
    ])
  }
  mkdirSync(folder, {recursive: true})
  createFile(path, script, 0o755)
  return {path, status: 'installed'}
}
