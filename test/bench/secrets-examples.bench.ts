// Recall on other people's labelled examples. Each is scanned alone, with no file name.
import {readFileSync} from 'node:fs'
import {findSecrets} from '@terminal221b/kit/secrets'
import {labels, selected, skipped, verbose} from './arguments.ts'
import {figure} from './measure.ts'

interface Group {
  id: string
  examples: string[]
  negative_examples?: string[]
}

const SHAPE = 'a JSON array of {"id": "…", "examples": ["…"], "negative_examples": ["…"]}'

const areTexts = (value: unknown) => Array.isArray(value) && value.every((text) => typeof text === 'string')
const isGroup = (group?: Partial<Group>) =>
  typeof group?.id === 'string' && areTexts(group.examples) && areTexts(group.negative_examples ?? [])
const isReported = (text: string) => findSecrets(text).length > 0

function readGroups(file: string): Group[] {
  const groups = JSON.parse(readFileSync(file, 'utf8').replace(/^\ufeff/, ''))
  if (!Array.isArray(groups) || !groups.every(isGroup)) throw new Error(`--labels: ${file} must be ${SHAPE}.`)
  return groups
}

function measure(groups: Group[]) {
  for (const {id, examples} of verbose ? groups : []) {
    const missed = examples.filter((text) => !isReported(text)).length
    if (missed > 0) console.log(`    ${id.padEnd(32)} missed ${missed} of ${examples.length}`)
  }
  const examples = groups.flatMap((group) => group.examples)
  const negatives = groups.flatMap((group) => group.negative_examples ?? [])
  figure('examples with a finding', examples.filter(isReported).length, `of ${examples.length}`)
  figure('negative examples with a finding', negatives.filter(isReported).length, `of ${negatives.length}`)
}

if (labels) measure(selected(readGroups(labels), ({id}) => [id]))
else skipped(`--labels FILE, ${SHAPE}`)
