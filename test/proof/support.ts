import {generateKeyPairSync} from 'node:crypto'
import {readFileSync} from 'node:fs'
import {join} from 'node:path'
import {digestOf} from '../../src/kit/src/private/digest.ts'
import {type Project, ROOT} from '../support/cli.ts'

export const BROKEN = 'def add(a, b):\n    return a - b\n'
export const FIXED = 'def add(a, b):\n    return a + b\n'
export const FIX = `diff --git a/src/add.py b/src/add.py
--- a/src/add.py
+++ b/src/add.py
@@ -1,2 +1,2 @@
 def add(a, b):
-    return a - b
+    return a + b
`

export const fenced = (diff: string) => `Here it is.\n\`\`\`diff\n${diff}\`\`\`\n`

/** The first block of that language after a heading of a page under docs/. */
export function documented(page: string, heading: string, language: string) {
  const text = readFileSync(join(ROOT, 'docs', page), 'utf8')
  return new RegExp(`\`\`\`${language}\\n(.*?)\`\`\``, 's').exec(text.slice(text.indexOf(`# ${heading}\n`)))![1]
}

/** Writes NAME.pem, and the public half as NAME.pub (DER) and NAME.pub.pem. */
export function writeKeys(project: Project, name = 'desk') {
  const {privateKey, publicKey} = generateKeyPairSync('ed25519')
  project.write({
    [`${name}.pem`]: privateKey.export({type: 'pkcs8', format: 'pem'}),
    [`${name}.pub`]: publicKey.export({type: 'spki', format: 'der'}),
    [`${name}.pub.pem`]: publicKey.export({type: 'spki', format: 'pem'}),
  })
  return {privateKey, publicKey}
}

export const STARTED = {
  kind: 'run.started',
  sessionId: 'made-up',
  command: 'run',
  workspace: '/project',
  productVersion: '1.0.0',
}
export const FINISHED = {kind: 'run.finished', exitCode: 0}

/** A shell call of another vendor's agent. Its id is its command. */
export const foreignCall = (command: string) => ({
  kind: 'tool.started',
  callId: command,
  name: 'Bash',
  input: {},
  label: '',
  by: 'model',
  action: {type: 'command', command},
})

/** A journal with a sound chain. */
export function journalOf(events: object[]) {
  let prev: string | null = null
  const lines = events.map((event, seq) => {
    const line = JSON.stringify({version: 1, seq, at: '2027-03-15T10:00:00.000Z', prev, ...event})
    prev = digestOf(line)
    return `${line}\n`
  })
  return lines.join('')
}
