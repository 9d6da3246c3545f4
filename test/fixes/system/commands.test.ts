// Each program has numbered cases, runs each with each input, and prints what they gave.
import {expect} from 'chai'
import {needsPrograms} from '../../support/programs.ts'
import {repaired} from '../../../plugins/security/test/fixes/support.ts'
import {outputOf} from '../../../plugins/security/test/fixes/web/support.ts'

const RULES = /shell-command|argument-injection/
const ORDINARY = 'a.txt'
/** Each is also the name of a file, so a case that takes it as data prints that file. */
const AWKWARD = ['b;touch mark', 'b$(touch mark)', 'b`touch mark`', "b';touch mark;'", 'b";touch mark;"', 'b c\\', '*']
const OPTION = '--version'
const INPUTS = [ORDINARY, ...AWKWARD, OPTION]
const FILES = Object.fromEntries(INPUTS.map((name, index) => [name, `contents ${index}\n`]))

const JAVASCRIPT = [
  "execSync('cat ' + name)",
  'cp.execSync(`cat "${name}"`, {encoding: \'utf8\'})',
  "execSync(`cat './${name}' | tr -d x`)",
  'execSync(`cat "./${name}" 2>/dev/null`)',
  'execSync(`cd . && cat ${name}`)',
  'execSync(`echo "$(cat < ${name})"`)',
  "execSync(['head', '-n', 1, name].join(' '))",
  "new Promise((done) => exec('tac ' + name, {timeout: 9000}, (error, out) => done(out)))",
  '(await run(`cat ${name}`)).stdout',
  "cp.spawnSync('cat', [name], {shell: true}).stdout",
  'cp.spawnSync(`cat ${name} | cat`, {shell: true}).stdout',
  "cp.execFileSync('sh', ['-c', `cat ${name}`])",
  "{ let line = 'cat'; if (name.length > 99) line += ' -n'; line += ' ' + name; return execSync(line) }",
  'execSync(lineFor(name))',
  "shell('cat ' + name)",
]
const PYTHON = [
  'return subprocess.check_output("cat " + name, shell=True)',
  'return subprocess.run(f"cat \'{name}\'", shell=True, capture_output=True).stdout',
  'return subprocess.check_output("head -n %d %s" % (1, name), shell=True, text=True)',
  'return os.popen("cat {} | cat".format(name)).read()',
  'return os.popen(f\'cat "./{name}"\').read()',
  'return subprocess.getoutput("cat \'./%s\'" % name)',
  'return subprocess.getoutput(f"cat < {Path(name)}")',
  'return open("out").read() if os.system("exec > out; cat " + name) == 0 else ""',
  'if len(name) > 99:\n        line = "nl " + name\n    else:\n        line = "tac {}".format(name)\n    return subprocess.check_output(line, shell=True)',
  'return subprocess.check_output(["sh", "-c", "cat " + name])',
  'return output_of("cat " + name)',
  'async def read():\n        child = await asyncio.create_subprocess_shell(f"cat {name}", stdout=subprocess.PIPE)\n        return (await child.communicate())[0]\n    return asyncio.run(read())',
]
const JAVA = [
  'return Runtime.getRuntime().exec("cat " + name);',
  'String line = "tac " + name; return Runtime.getRuntime().exec(line, null, new File("."));',
  'String line = String.format("cat %s", name); System.err.println(line); return Runtime.getRuntime().exec(line);',
  'return new ProcessBuilder("sh", "-c", "cat " + name).start();',
  'return new ProcessBuilder("/bin/sh", "-c", "cat " + name + " | cat").start();',
  'String[] words = {"sh", "-c", "cat \'./" + name + "\' | cat"}; return Runtime.getRuntime().exec(words);',
  'return new ProcessBuilder(List.of("sh", "-c", "cat \\"./" + name + "\\" | cat")).start();',
  'List<String> words = new ArrayList<>(); words.add("sh"); words.add("-c"); words.add("cat " + name); return new ProcessBuilder(words).start();',
  'StringBuilder line = new StringBuilder("cat "); line.append(name).append(" | cat"); return new ProcessBuilder("sh", "-c", line.toString()).start();',
]
const GO = [
  'return exec.Command("sh", "-c", "cat "+name)',
  'return exec.CommandContext(r.Context(), "sh", "-c", fmt.Sprintf("head -n %d %s", 1, name))',
  'return exec.Command("sh", "-c", "tac "+name)',
  'return exec.Command("sh", "-c", fmt.Sprintf("cat %q | cat", name))',
  'return exec.Command("sh", "-c", fmt.Sprintf("cat \'./%s\' | cat", []byte(name)))',
  'line := "cat \\"./" + name + "\\""\n\t\treturn exec.Command("sh", "-c", line)',
  'words := []string{"-c", "cat " + name}\n\t\treturn exec.Command("sh", words...)',
]

const PROGRAMS = [
  {
    path: 'main.js',
    cases: JAVASCRIPT,
    needs: [],
    command: `${process.execPath} main.js`,
    text: `const cp = require('child_process')
const {exec, execSync} = require('child_process')
const fs = require('fs')
const run = require('util').promisify(exec)
const cases = []
const app = {get: (route, handler) => cases.push(handler)}
function lineFor(file) { return 'cat ' + file }
function shell(line) { return execSync(line) }
${JAVASCRIPT.map((code) => `app.get('/', async (req, res) => {\n  const name = req.query.name\n  ${code.startsWith('{') ? code : `return ${code}`}\n})`).join('\n')}
async function main() {
  const results = []
  for (const each of cases) for (const name of require('./input.json')) {
    const output = await each({query: {name}}).catch(() => '')
    results.push(fs.existsSync('mark') ? 'marked' : String(output).trim())
    fs.rmSync('mark', {force: true})
  }
  console.log(JSON.stringify(results))
}
main()
`,
  },
  {
    path: 'main.py',
    cases: PYTHON,
    needs: ['python3'],
    command: 'python3 main.py',
    text: `import asyncio
import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

def output_of(line):
    return subprocess.check_output(line, shell=True)
${PYTHON.map((code, index) => `\ndef case${index}(request):\n    name = request.GET["name"]\n    ${code}\n`).join('')}
results = []
for index in range(${PYTHON.length}):
    for given in json.load(open("input.json")):
        try:
            output = globals()[f"case{index}"](SimpleNamespace(GET={"name": given}))
        except (ValueError, subprocess.CalledProcessError):
            output = ""
        output = output.decode() if isinstance(output, bytes) else output
        results.append("marked" if os.path.exists("mark") else output.strip())
        Path("mark").unlink(missing_ok=True)
print(json.dumps(results))
`,
  },
  {
    path: 'Main.java',
    cases: JAVA,
    needs: ['java'],
    command: 'java -XX:TieredStopAtLevel=1 Main.java',
    text: `import java.io.File;
import java.util.*;

class Main {
    @interface RequestParam {}
${JAVA.map((code, index) => `\n    static Process case${index}(@RequestParam String name) throws Exception {\n        ${code}\n    }\n`).join('')}
    public static void main(String[] unused) throws Exception {
        List<String> results = new ArrayList<>();
        for (int index = 0; index < ${JAVA.length}; index++) {
            for (String given : List.of(${INPUTS.map((each) => JSON.stringify(each)).join(', ')})) {
                String output = "";
                try {
                    Process child = (Process) Main.class.getDeclaredMethod("case" + index, String.class).invoke(null, given);
                    child.getOutputStream().close();
                    output = new String(child.getInputStream().readAllBytes()).trim().replaceAll("[^\\\\w ]", " ");
                } catch (java.lang.reflect.InvocationTargetException refused) {}
                results.add('"' + (new File("mark").delete() ? "marked" : output) + '"');
            }
        }
        System.out.println(results);
    }
}
`,
  },
  {
    path: 'main.go',
    cases: GO,
    needs: ['go', 'gofmt'],
    command: 'gofmt -d main.go; go run main.go',
    text: `package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
)

var cases = []func(*http.Request) *exec.Cmd{
${GO.map((code) => `\tfunc(r *http.Request) *exec.Cmd {\n\t\tname := r.FormValue("name")\n\t\t${code}\n\t},`).join('\n')}
}

func main() {
	var inputs, results []string
	text, _ := os.ReadFile("input.json")
	json.Unmarshal(text, &inputs)
	for _, each := range cases {
		for _, given := range inputs {
			output, _ := each(&http.Request{Form: url.Values{"name": {given}}}).Output()
			if os.Remove("mark") == nil {
				output = []byte("marked")
			}
			results = append(results, strings.TrimSpace(string(output)))
		}
	}
	text, _ = json.Marshal(results)
	fmt.Println(string(text))
}
`,
  },
]

for (const {path, text, cases, needs, command} of PROGRAMS) {
  describe(`the commands of ${path}`, () => {
    needsPrograms(...needs)

    it('give the same for an ordinary value once they are fixed, and take any other as data', async () => {
      const {before, after, files, reasons} = await repaired({[path]: text}, RULES)
      expect(reasons).to.deep.equal([])
      expect(before).to.have.length(cases.length)
      expect(after.map(({rule, line}) => `${rule} ${files[path]!.split('\n')[line! - 1]}`)).to.deep.equal([])
      const old: string[] = await outputOf({...FILES, [path]: text}, command, INPUTS)
      const fixed: string[] = await outputOf({...FILES, ...files}, command, INPUTS)
      const asData = INPUTS.map((_, index) => `contents ${index}`)
      for (const [index, code] of cases.entries()) {
        const [was, is] = [old, fixed].map((all) => all.slice(index * INPUTS.length, (index + 1) * INPUTS.length))
        expect(was![0], code).to.equal(asData[0])
        // Runtime.exec has no shell, so there the harm is an option.
        if (/exec\((line|"cat)/.test(code) && path === 'Main.java') expect(was!.at(-1), code).to.contain('coreutils')
        else expect(was, code).to.contain('marked')
        expect(is!.slice(0, -1), code).to.deep.equal(asData.slice(0, -1))
        expect(is!.at(-1), code).to.be.oneOf(['', asData.at(-1)])
      }
    })
  })
}
