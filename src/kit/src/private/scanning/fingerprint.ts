import {createHash} from 'node:crypto'
import type {Finding} from '@terminal221b/contracts/records/finding'
import {type Excerpt, firstLineOf} from './excerpts.ts'

// Baselines store fingerprints, so any change to what is digested here breaks every baseline.
const ASSIGNED_CREDENTIAL =
  /((?:pass|pwd|secret|token|key|auth|cred)\w{0,30}["']?\s?[:=]+>?\s?)(?:"[^"]*"|'[^']*'|[^\s,;)]+)/gi
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/@]+@/g

/** Names an image's layer or config, and changes with every build. */
const LAYER_DIGEST = /(?<=[!/:])[\da-f]{64}(?=[!/.])/g

function isUnguessable(value: string): boolean {
  return (value.match(/[\w+/=-]{20,}/g) ?? []).some((run) => /\d/.test(run) && new Set(run).size >= 12)
}

/** What tells a finding from others of its rule in its file. A digest of this must not give a password away. */
function identityOf(finding: Finding, excerpt: Excerpt): string {
  if (finding.package) return `${finding.package.name}@${finding.package.version}`
  const squeezed = (text: string): string => text.replace(/\s+/g, ' ').trim()
  const isSecret = finding.kind === 'secret'
  const further = excerpt.rest.join(' ')
  if (isSecret && isUnguessable(`${excerpt.match} ${further}`)) return squeezed(`${firstLineOf(excerpt)} ${further}`)
  // Masking by shape, and not by the other findings, keeps the result the same whichever scanners ran.
  return squeezed(firstLineOf(isSecret ? {...excerpt, match: '*'} : excerpt))
    .replace(ASSIGNED_CREDENTIAL, '$1*')
    .replace(URL_PASSWORD, '$1*@')
}

function stemAt(path: string, finding: Finding, excerpt: Excerpt): string {
  const place = finding.archive ? path.replace(LAYER_DIGEST, '') : path
  const identity = JSON.stringify([finding.rule, place, identityOf(finding, excerpt)])
  return createHash('sha256').update(identity).digest('hex').slice(0, 16)
}

/** The fingerprint that a finding would have if its file lay at `path`. */
export function fingerprintAt(path: string, finding: Finding, excerpt: Excerpt): string {
  return stemAt(path, finding, excerpt) + finding.fingerprint.slice(stemOf(finding.fingerprint).length)
}

/** Gives fingerprints to the findings of one file, which it must be handed from top to bottom. */
export function createFingerprinter(): (finding: Finding, excerpt: Excerpt) => string {
  const seen = new Map<string, number>()
  return (finding, excerpt) => {
    const stem = stemAt(finding.path, finding, excerpt)
    const key = `${finding.scanner} ${stem}`
    const occurrence = (seen.get(key) ?? 0) + 1
    seen.set(key, occurrence)
    return `${stem}-${occurrence}`
  }
}

/** What findings of one rule on identical lines of one file share. */
export function stemOf(fingerprint: string): string {
  return fingerprint.replace(/-\d+$/, '')
}

const GENERIC_RULES = ['generic-secret', 'generic-password', 'generic-authorization', 'generic-url-password']

/**
 * The rules that may have reported a secret before its vendor had one. Baselines and allow comments name the rule, and
 * must outlive the arrival of a more specific one.
 */
export function formerRulesOf({kind, rule}: Finding): readonly string[] {
  return kind === 'secret' && !rule.startsWith('generic-') ? GENERIC_RULES : []
}
