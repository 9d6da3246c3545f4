import {spawnSync} from 'node:child_process'
import {readdirSync} from 'node:fs'
import {expect} from 'chai'
import {parse} from 'yaml'
import {expanded} from '../ci/runner.ts'
import {Project} from '../support/cli.ts'
import {needsPrograms} from '../support/programs.ts'
import {fixedText, repaired} from '../../plugins/security/test/fixes/support.ts'

const PATH = '.github/workflows/triage.yml'
const RULE = /^gha-script-injection$/
const AWKWARD = '\'"; touch ran; "\' $(touch ran) `touch ran` * \\ $HOME\nEOF\ntouch ran #'

/** TITLE and BODY stand for those of the issue, and NUMBER for what no outsider writes. */
function workflow(steps: string, job = '    runs-on: ubuntu-latest\n') {
  const text = `on: issues\njobs:\n  triage:\n${job}    steps:\n${steps.replace(/^(?=.)/gm, '      ')}\n`
  return text.replace(/<(TITLE|BODY|NUMBER)>/g, (_, field) => `\${{ github.event.issue.${field.toLowerCase()} }}`)
}

const block = (script: string, more = '') => `- name: Greet\n${more}  run: |\n${script.replace(/^/gm, '    ')}`
const githubScript = (script: string) =>
  `- uses: actions/github-script@v8\n  with:\n    script: |\n${script.replace(/^/gm, '      ')}`

/** What the last step prints, expanded as the runner does it. */
function printed(text: string, title: string) {
  const job = parse(text).jobs.triage
  const step = job.steps.at(-1)
  const contexts = {github: {event: {issue: {title, body: 'body', number: 7}}}, env: {}}
  for (const part of [job, step]) {
    const values = Object.entries(part.env ?? {}).map(([name, value]) => [name, expanded(String(value), contexts)])
    contexts.env = {...contexts.env, ...Object.fromEntries(values)}
  }
  const script = expanded(step.run ?? step.with.script, contexts)
  const [program, ...args] = step.with
    ? [process.execPath, '-e']
    : step.shell === 'pwsh'
      ? ['pwsh', '-nop', '-c']
      : ['bash', '-ec']
  const {root, env} = new Project()
  const {status, stdout, stderr} = spawnSync(program, [...args, script], {
    cwd: root,
    env: {...env, DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: '1', POWERSHELL_TELEMETRY_OPTOUT: '1', ...contexts.env},
    encoding: 'utf8',
  })
  expect([status, stderr, readdirSync(root)], text).to.deep.equal([0, '', []])
  return stdout
}

const fixedWorkflows: string[] = []

async function expectOnlyData(before: string) {
  const after = await fixedText(PATH, before, RULE)
  const ordinary = printed(before, 'Crash')
  expect(ordinary).to.include('Crash')
  expect(printed(after, AWKWARD), after).to.equal(ordinary.replaceAll('Crash', () => AWKWARD))
  expect(printed(after, 'Crash'), after).to.equal(ordinary)
  fixedWorkflows.push(after)
  return after
}

const STEPS = {
  'bare words': block('echo <TITLE> a<TITLE>b --x=<BODY>\nX=<TITLE>; echo "$X"'),
  'double quotes': block('A=a; echo "<TITLE>" "$A-<TITLE>_x[<BODY>[0]] #<NUMBER>"'),
  'single quotes': block("echo '<TITLE>' 'a $b <TITLE>' '<TITLE> c' 'd <TITLE><BODY> e' $'f\\t<TITLE>\\t'"),
  substitutions: block('echo "$(echo <TITLE> \'<TITLE>\')" "`echo "<TITLE>"`" "${NONE:-<TITLE>}"'),
  'a here-document': block('cat <<EOF\n  "<TITLE>" \'<TITLE>s\' $((1 + 1))\nEOF'),
  'a quoted here-document': block("cat <<'EOF' | cat\n<TITLE>: `a` $HOME \\n $(b) <NUMBER>\n<BODY>\nEOF"),
  'a here-string and tests': block(
    'cat <<< "<TITLE>"\nif [[ "<TITLE>" == *zz* || -z \'<TITLE>\' ]]; then exit 1; fi\ncase <TITLE> in zz) exit 1;; esac',
  ),
  'a comment': block('# About <TITLE>\necho "<TITLE>" # and <BODY>'),
  'a plain scalar': '- run: echo "<TITLE>" <BODY>',
  'a plain scalar of several lines': '- run:\n    echo <BODY>\n    "<TITLE>"\n  name: Greet',
  'a double-quoted scalar': '- run: "echo \\"\\x41 <TITLE>\\"\\necho \'<TITLE>\' <BODY>"',
  'a single-quoted scalar': "- run: 'echo ''<TITLE>'' ''a <TITLE> b'''",
  'a folded scalar': '- run: >-\n    echo "${{\n    github.event.issue.title }}"\n    <BODY>\n\n# The end',
  'a flow map': '- {name: Greet, run: "echo \'<TITLE>\'"}',
  'an env': block('echo "$A <TITLE>"', '  env:\n    A: |\n      a\n    # last\n'),
  'a flow env': block('echo "$A <TITLE>"', '  env: {A: a}\n'),
  'an empty flow env': block('echo "<TITLE>"', '  env: {}\n'),
  'a name that is taken': block('ISSUE_TITLE_2=b; echo "$ISSUE_TITLE <TITLE>"', '  env:\n    ISSUE_TITLE: a\n'),
  'text that is in env already': block('echo "${{ env.T }} <TITLE>"', '  env:\n    T: <TITLE>\n'),
  'an expression that YAML must quote': block('echo "${{ format(\'a: {0} #\', github.event.issue.title) }}"'),
  'github-script': githubScript(
    '// <TITLE>\nconsole.log(\'<TITLE>\', "`$ {a}` \\"<TITLE>\\" <NUMBER>".trim(), `<TITLE>`, `a $<TITLE>`)\n' +
      'console.log(${{ toJSON(github.event.issue) }}.title)',
  ),
}

const CODE = 'still be run as code'
const DECLINED = [
  [block('<TITLE> --help'), CODE],
  [block('bash -c "echo <TITLE>"'), CODE],
  [block('X="<TITLE>"\neval "echo $X"'), CODE],
  [block("python3 - <<'EOF'\nprint('<TITLE>')\nEOF"), CODE],
  [block('echo "echo <TITLE>" | sh'), CODE],
  [block('sudo sed -i "s/a/<TITLE>/" notes'), CODE],
  [block('ssh host "echo <TITLE>"'), CODE],
  [block('cat > later.sh <<EOF\necho <TITLE>\nEOF'), CODE],
  [block('eval "$T"', '  env:\n    T: <TITLE>\n'), CODE],
  [githubScript('await exec.exec(`git log <TITLE>`)'), CODE],
  [githubScript('const n = <TITLE>'), 'part of the code'],
  [block('echo $(( <TITLE> + 1 ))'), /arithmetic|cannot read/],
  [block("cat <<EOF\n`echo '<TITLE>'`\nEOF"), 'within a here-document'],
  [block('cat <<EOF\n  $(( <TITLE> ))\nEOF'), /arithmetic|within a here-document/],
  [block('[[ "<TITLE>" -gt 1 ]]'), 'arithmetic'],
  [block('for word in <TITLE>; do echo "$word"; done'), 'split into words'],
  [block('print("<TITLE>")', '  shell: python\n'), "this step's shell"],
  [block('echo "<TITLE>"', '  env: ${{ fromJSON(vars.ENV) }}\n'), 'not a map'],
  [block('echo "${{ env.T || 1 }}"', '  env:\n    T: <TITLE>\n'), "step's own env"],
  ['- run: &greet echo "<TITLE>"\n- run: *greet', 'share this script'],
] as const

describe("the fix for a workflow's script injection", () => {
  needsPrograms('bash', 'pwsh', 'actionlint')

  for (const [name, step] of Object.entries(STEPS))
    it(`makes the text data in ${name}`, () => expectOnlyData(workflow(step)))

  it('makes the text data in PowerShell', () => {
    const script = `Write-Output "<TITLE>: a" '<TITLE>' 'it''s $5 "<TITLE>" <NUMBER>' <TITLE>\n@'\n$a <TITLE>\n'@`
    return expectOnlyData(workflow(block(script, '  shell: pwsh\n')))
  }).timeout(120_000)

  it("keeps the file's indentation, comments and line endings, and needs no last one", async () => {
    const lines = (...steps) =>
      ['on: issues', 'jobs:', '    triage:', '        runs-on: x', '        steps:', ...steps].join('\r\n')
    const [first, second] = ['        -   name: Greet', '            # Why']
    expect(
      await fixedText(
        PATH,
        lines(
          first,
          second,
          '            run: echo "${{github.head_ref}}"',
          '        -   run: echo ${{ github.head_ref }}',
        ),
        RULE,
      ),
    ).to.equal(
      lines(
        ...[
          first,
          '            env:',
          '                HEAD_REF: ${{ github.head_ref }}',
          second,
          '            run: echo "$HEAD_REF"',
        ],
        ...[
          '        -   run: echo "$HEAD_REF"',
          '            env:',
          '                HEAD_REF: ${{ github.head_ref }}',
          '',
        ],
      ),
    )
  })

  it("does not let the script overwrite the job's variable before it is read", async () => {
    const job = '    runs-on: ubuntu-latest\n    env:\n      T: <TITLE>\n'
    await expectOnlyData(workflow(block('T=other\necho "$T ${{ env.T }}"'), job))
  })

  it('tells the shell from the runner and the defaults, or says that it cannot', async () => {
    const fixed = (job) => repaired({[PATH]: workflow('- run: echo "<TITLE>"', job)}, RULE)
    const matrix = (os) => `    runs-on: \${{ matrix.os }}\n    strategy:\n      matrix:\n        os: ${os}\n`
    expect((await fixed('    runs-on: windows-latest\n')).files[PATH]).to.include('"$env:ISSUE_TITLE"')
    expect((await fixed(matrix('[ubuntu-latest, macos-latest]'))).files[PATH]).to.include('"$ISSUE_TITLE"')
    const mixed = matrix('[ubuntu-latest, windows-latest]')
    expect((await fixed(`${mixed}    defaults: {run: {shell: bash}}\n`)).files[PATH]).to.include('"$ISSUE_TITLE"')
    for (const job of [mixed, matrix('${{ fromJSON(vars.OS) }}')])
      expect((await fixed(job)).reasons[0]).to.include('depends on the run')
  })

  it('says why, where a quoted variable would not do', async () => {
    for (const [step, reason] of DECLINED) {
      const {before, reasons} = await repaired({[PATH]: workflow(step)}, RULE)
      expect(
        before.map(({fixable}) => fixable),
        step,
      ).not.to.include(true)
      expect(reasons[0], step).to.match(new RegExp(reason))
    }
  })

  it('fixes the rest of a step that has one such place', async () => {
    const text = workflow(block('jq -n --arg t "<TITLE>" \'$t\'\nnode -e "\'<BODY>\'"'))
    const {files, after} = await repaired({[PATH]: text}, RULE)
    expect(files[PATH]).to.include('--arg t "$ISSUE_TITLE"').and.not.include('ISSUE_BODY')
    expect(after).to.have.length(1)
  })

  after('and actionlint accepts every result', () => {
    if (fixedWorkflows.length === 0) return
    const files = Object.fromEntries(fixedWorkflows.map((text, index) => [`${index}.yml`, text]))
    const {root: cwd, env} = new Project(files)
    const {status, stdout} = spawnSync('actionlint', ['-shellcheck=', ...Object.keys(files)], {
      cwd,
      env,
      encoding: 'utf8',
    })
    expect(status, stdout).to.equal(0)
  })
})
