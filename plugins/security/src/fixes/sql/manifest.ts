import {posix} from 'node:path'
import type {Language} from '../../code/languages.ts'
import type {FixRequest} from '../fixer.ts'
import type {Project} from '../project.ts'

const MANIFESTS: Partial<Record<Language, readonly string[]>> = {
  javascript: ['package.json', 'prisma/schema.prisma'],
  python: ['requirements.txt', 'requirements/base.txt', 'pyproject.toml', 'Pipfile', 'setup.py', 'setup.cfg'],
  java: ['pom.xml', 'build.gradle', 'build.gradle.kts'],
  go: ['go.mod'],
}

const learnPaths = ({paths}: Project): {paths: Set<string>; texts: Map<string, string>} => ({
  paths: new Set(paths),
  texts: new Map(),
})

/** What lists the dependencies of the file's language, in the nearest folder that has any, as one text. */
export function manifestOf({file: {path, language}, project}: FixRequest): string {
  const {paths, texts} = project.once(learnPaths)
  for (let folder = posix.dirname(path); ; folder = posix.dirname(folder)) {
    const found = (MANIFESTS[language] ?? []).map((name) => posix.join(folder, name)).filter((each) => paths.has(each))
    for (const each of found) if (!texts.has(each)) texts.set(each, project.text(each))
    if (found.length > 0 || folder === posix.dirname(folder)) return found.map((each) => texts.get(each)).join('\n')
  }
}
