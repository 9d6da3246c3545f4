// The wildcard rules that a dialog may offer. A program that is not listed gets none: its arguments may be code or files to lose.
import type {Part} from './shell.ts'
import {quoted} from './words.ts'

const entries = (text: string): string[][] => text.split(/,\s*/).map((entry) => entry.split(' '))

/** They run the tool that follows. */
const LAUNCHERS = entries(
  'npx, bunx, pnpm exec, pnpm, yarn, uv run, poetry run, pipenv run, bundle exec, python -m, python3 -m',
)

/** Checks, builds and commits, the longer of two that start alike first. NAME is a script or target of the project's. */
const TOOLS = entries(`vitest run, vitest, jest, mocha, ava, playwright test, cypress run, tsc, eslint, prettier,
  stylelint, biome check, biome lint, biome format, vite build, next build, next lint, node --test, deno test,
  deno check, deno lint, deno fmt, bun test, npm test, npm run NAME, pnpm test, pnpm run NAME, yarn test, yarn run NAME,
  pytest, unittest, mypy, pyright, pylint, flake8, black, isort, ruff check, ruff format, pre-commit run, cargo test,
  cargo build, cargo check, cargo clippy, cargo fmt, cargo doc, cargo nextest, go test, go build, go vet, gofmt,
  golangci-lint run, mvn test, mvn compile, mvn package, mvn verify, mvnw test, mvnw verify, gradle test, gradle build,
  gradle check, gradlew test, gradlew build, gradlew check, dotnet test, dotnet build, rspec, rubocop, phpunit, phpstan,
  mix test, swift test, swift build, ctest, forge test, forge build, shellcheck, make NAME, just NAME, git add,
  git commit`)

const NAME = /^\w[\w:./-]*$/
const LOCAL_PROGRAM = /^(\.\/)?((node_modules\/\.bin|\.?venv\/bin|vendor\/bin)\/|(?=(gradlew|mvnw)$))/

const startsWith = (words: readonly string[], entry: readonly string[]): boolean =>
  entry.every((word, index) => (word === 'NAME' ? NAME.test(words[index] ?? '') : word === words[index]))

function prefixLength(words: readonly string[]): number | undefined {
  const tool = TOOLS.find((entry) => startsWith(words, entry))
  if (tool) return tool.length
  const launcher = LAUNCHERS.find((entry) => startsWith(words, entry))
  const rest = launcher && prefixLength(words.slice(launcher.length))
  return launcher && rest && launcher.length + rest
}

/** Such as `npx vitest run *`. */
export function prefixRule({words, assignments, redirects}: Part): string | undefined {
  if (assignments.length + redirects.length > 0) return undefined
  const values = words.map(({kind, value}) => (kind === 'literal' ? value : ''))
  const length = prefixLength(values.map((value, index) => (index === 0 ? value.replace(LOCAL_PROGRAM, '') : value)))
  return length ? [...values.slice(0, length).map(quoted), '*'].join(' ') : undefined
}
