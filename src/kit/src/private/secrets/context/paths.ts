// What a file is for, told from its path. These are wider than the code rules' test paths, since a key that only
// serves a test lies in many files that are no test themselves.
import {isTestPath} from '../../scanning/test-paths.ts'

export type FileRole = 'test' | 'documentation' | 'example' | 'translation' | 'development'

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({source}) => source).join('|'), 'i')

const TEST_FOLDER = anyOf(
  /(?:^|[._ -])(?:tests?|testing|e2e|fixtures?|mocks?)(?:$|[._ -])/,
  /^(?:test|mock|fake)(?:s?data|utils?|helpers?|setup|suites?|support|cases?|files?|certs?|keys?|env|lib|kit|apps?|servers?|bed|infra|resources|assets|vectors?|configs?)$/,
  /^(?:cypress|playwright|molecule|cassettes|stubs|fakes|fuzz|bench(?:es|marks?)?|conformance|\.storybook)$/,
  /^(?!(?:.*[._-])?(?:la|con|pro|at|de|pen|speed|back|grea|fas|shor|smar|hot|ligh|fit|cu|bet)tests?$)[\w.-]+tests?$/,
)
const TEST_FILE = anyOf(
  /(?:^|[._-])(?:tests?|testing|e2e|mocks?|fixtures?|stories|cy)[._-]|[._-](?:tests?|testing|e2e|ci)$/,
  /^(?:test(?:utils?|helpers?|data|keys?|certs?)|phpunit|pytest|tox|behat|codeception|(?:jest|vitest|karma|playwright|cypress))\./,
  /\.(?:tftest\.hcl|feature|bats|phpt|t|snap|golden)$/,
)
const TEST_CLASS = /^(?:Test|Mock|Fake)[A-Z]\w*\.\w+$|[a-z](?:IT|Spec|TestCase|Fixtures?)\.\w+$/
const CI_FOLDER = /^\.?ci(?:[_-](?:configs?|data|certs?|keys?|env|files))?$/i
/** A pipeline's folder also holds what it deploys with. */
const DEPLOYS = /(?:^|[/._-])(?:prod(?:uction)?|staging|live|deploy\w*|release|publish)(?:$|[/._-])/i

const MANUAL = anyOf(
  /\.(?:mdx?|markdown|rst|a(?:scii)?doc|rdoc|pod|textile|org|tex|apib|raml)(?:\.(?:gotmpl|tmpl|tpl|erb|j2|in))?$/,
  /^(?:readme|changelog|changes|history|news|install|usage|manual|faq|tutorial)(?:\.txt)?$/,
  /(?:^|[._-])(?:openapi|swagger|asyncapi)(?:[._-].*)?\.(?:json|ya?ml)$/,
)
const MANUAL_FOLDER = /^(?:(?:api[_-]?|java)?docs?|documentation|manual|man|openapi|swagger)$/i
/** These build or publish a manual, and are no part of it. */
const SITE_SETTINGS = /^(?:conf\.py|\.env.*|Makefile|Dockerfile|.*\.config\.\w+)$/

const EXAMPLE_FOLDER = /(?:^|[_-])(?:examples?|samples?|demos?|tutorials?|quickstarts?)$|^(?:example|sample)s?[_-]/i
const EXAMPLE_FILE =
  /(?:^|[._-])(?:examples?|samples?|demo)(?:$|[._-](?!(?:com|org|net)\b))|\.(?:dist|template)$|\.dist\.\w+$|env[._-]template\b/i

const TRANSLATION_FOLDER = /^(?:_?locales?|i18n|l10n|langs?|languages|translations?|values-[a-z]{2}(?:-r[a-z]{2})?)$/i
const TRANSLATION_FILE = /\.(?:pot?|xlf|xliff|arb|ftl|strings)$|^messages(?:_\w{2,5})?\.properties$/i
const TRANSLATED = /\.(?:json|ya?ml|ini|toml|properties|xml|php)$|^[a-z]{2}(?:[_-]\w{2,4})?\.[jt]s$/i

const DEVELOPMENT_FILE = /(?:^|[._-])(?:dev|devel|development)(?:$|[._-])|^Vagrantfile$|^\.(?:travis|gitpod)\.yml$/i
const LOCAL_KEY = /(?:^|[._-])(?:localhost|snakeoil|dummy|insecure)(?:[._-].*)?\.(?:key|pem)$/i
/** Its services last for one run, but it may also hold a token that somebody else issued. */
const TESTING_WORKFLOW = /(?:^|\/)\.(?:github|gitea|forgejo)\/workflows\/(?:[^/]*[_-])?(?:ci|tests?|e2e)[._-][^/]*$/
const DEVELOPMENT_FOLDER =
  /^(?:\.devcontainer|\.ddev|\.vagrant|hack|(?:local|dev)[_-]?(?:env(?:ironment)?|dev(?:elopment)?|stack|setup))$/

/** Generators name a new Java project's package `com.example.demo`, and many keep the name. */
function outsidePackage(folders: readonly string[]): readonly string[] {
  const start = folders.findIndex((folder) => /^(?:com|org|net)$/.test(folder))
  return start < 0 ? folders : folders.slice(0, start)
}

export function roleOf(path: string): FileRole | undefined {
  const folders = path.split('/')
  const name = folders.pop() ?? ''
  const under = (folder: RegExp): boolean => folders.some((each) => folder.test(each))
  if (TESTING_WORKFLOW.test(path)) return DEPLOYS.test(name) ? undefined : 'development'
  if (isTestPath(path) || under(TEST_FOLDER) || TEST_FILE.test(name) || TEST_CLASS.test(name)) return 'test'
  if (under(CI_FOLDER) && !DEPLOYS.test(path)) return 'test'
  if (MANUAL.test(name) || (under(MANUAL_FOLDER) && !SITE_SETTINGS.test(name))) return 'documentation'
  if (EXAMPLE_FILE.test(name) || outsidePackage(folders).some((folder) => EXAMPLE_FOLDER.test(folder))) return 'example'
  if (TRANSLATION_FILE.test(name) || (under(TRANSLATION_FOLDER) && TRANSLATED.test(name))) return 'translation'
  return DEVELOPMENT_FILE.test(name) || LOCAL_KEY.test(name) || under(DEVELOPMENT_FOLDER) ? 'development' : undefined
}
