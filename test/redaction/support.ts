import assert from 'node:assert/strict'
import {findSecrets} from '../../src/kit/src/private/secrets/find-secrets.ts'
import {fakeSecret, randomText} from '../support/fake-secrets.ts'

export const password = (seed: number | string) => randomText(/[A-Z][a-z][0-9][A-Za-z0-9]{9}/, seed)
export const databaseYml = (value: string) => `production:\n  adapter: postgresql\n  password: ${value}\n  pool: 5\n`
export const keyLines = (seed: number | string) => fakeSecret('private-key', seed).split('\n')
export const keyYml = (lines: string[]) =>
  `tls:\n  key: |\n${lines.map((line) => `    ${line}\n`).join('')}  port: 443\n`

/** A value of each kind that the scanner reports, each in a file that gives it away, and all of them bare in a note. */
export function plant(seed: number | string) {
  const values = {
    password: password(seed),
    short: randomText(/[A-Z][0-9][a-z]{2}[0-9][A-Z][a-z][0-9]/, seed),
    punctuated: randomText(/[A-Z][0-9][a-z]{2}[@!%*][0-9][A-Z][/+=][a-z][0-9][A-Za-z]{4}/, seed),
    chosen: `${['Winter', 'Monday', 'Harbour'][String(seed).length % 3]}${randomText(/[1-9][0-9]{3}/, seed)}!`,
    hex: randomText(/[a-f0-9]{32}/, seed),
    token: fakeSecret('github-personal-token', seed),
    ignored: password(`${seed} ignored`),
    env: password(`${seed} env`),
  }
  const key = keyLines(seed)
  const files: Record<string, string> = {
    'config/database.yml': databaseYml(values.password),
    'config/app.ini': `[db]\npassword = ${values.short}\n[mail]\npassword = ${values.punctuated}\n`,
    'config/app.properties': `ldap.password=${values.chosen}\n`,
    'src/client.py': `api_secret = "${values.hex}"\nclient = Client("${values.token}")\n`,
    'deploy/values.yaml': keyYml(key),
    'local/settings.yml': databaseYml(values.ignored),
    '.env': `DB_PASSWORD=${values.env}\n`,
  }
  const reported = Object.entries(files).flatMap(([path, text]) =>
    findSecrets(text, path).map(({start, end}) => text.slice(start, end)),
  )
  const masterKey = randomText(/[a-f0-9]{32}/, `${seed} master`)
  const planted = Object.values(values).filter((value) => reported.includes(value))
  assert.ok(planted.length >= 6, `Seed ${seed} plants too little that is reported.`)
  planted.push(masterKey)
  Object.assign(files, {
    'config/master.key': masterKey,
    '.gitignore': '.env\nlocal/\nconfig/master.key\n',
    'notes.txt': `${planted.join('\n')}\n`,
  })
  return {files, values: [...planted, ...key.slice(1, -1)]}
}

/** Fails if any eight characters in a row of a value, or all of a shorter one, are in the text. */
export function assertHeldBack(values: readonly string[], text: string, where: string) {
  for (const value of values) {
    for (let at = 0; at === 0 || at + 8 <= value.length; at++) {
      const found = text.indexOf(value.slice(at, at + 8))
      if (found !== -1) assert.fail(`${where}: …${text.slice(Math.max(0, found - 80), found + 40)}…`)
    }
  }
}
