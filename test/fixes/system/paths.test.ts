// Each program reads from `files` in several ways, with each input, and prints what it got.
import {expect} from 'chai'
import {needsPrograms} from '../../support/programs.ts'
import {repaired} from '../../../plugins/security/test/fixes/support.ts'
import {needsFrameworks, outputOf} from '../../../plugins/security/test/fixes/web/support.ts'

const RULES = /path-(traversal|probe)|zip-slip|tar-extract/
const FILES = {
  'files/a.txt': 'one',
  'files/sub/b.txt': 'two',
  'files/..c.txt': 'three',
  'files-old/a.txt': 'outside',
  'x.txt': 'outside',
}
const ORDINARY = ['a.txt', 'sub/b.txt', 'sub/../a.txt', '..c.txt']
/** The programs put their own folder in the place of `@`. */
const INPUTS = [...ORDINARY, '../x.txt', 'sub/../../x.txt', '../files-old/a.txt', '-old/a.txt', '@/x.txt']

const JAVASCRIPT = [
  'res.sendFile(path.join(ROOT, req.query.name))',
  'res.sendFile(path.resolve(ROOT, req.query.name), {maxAge: 0}, (error) => error && res.end())',
  "const file = ROOT + '/' + req.query.name\n  fs.readFile(file, (error, data) => res.end(data))",
  'fs.readFile(`files/${req.query.name}`, (error, data) => res.end(data))',
  "setImmediate(() => fs.readFile(path.join(__dirname, 'files', req.query.name), (error, data) => res.end(data)))",
  'fs.readFile(store.locate(req.query.name), (error, data) => res.end(data))',
  "store.read(path.join(__dirname, 'files/' + req.query.name), (error, data) => res.end(data))",
]
const PYTHON = [
  'return send_file(os.path.join(ROOT, name))',
  'return open(os.path.join(ROOT, name)).read()',
  'return open(f"{ROOT}/{name}").read()',
  'path = "files/%s" % name\n    return open(file=path).read()',
  'return (Path(ROOT) / name).read_text()',
  'return Path.cwd().joinpath("files", name).resolve().read_text()',
  'return open(store.locate(name)).read()',
]
const JAVA = [
  'return new FileInputStream(new File(ROOT, name));',
  'String path = ROOT + File.separator + name; return new FileInputStream(path);',
  'return Files.newInputStream(Paths.get(".", "files", name));',
  'Path path = Path.of(ROOT).resolve(name).normalize(); return Files.newInputStream(path);',
  'return new FileInputStream(locate(name));',
]
const GO = [
  'file := filepath.Join(root, r.FormValue("name"))\n\t\tdata, _ := os.ReadFile(file)',
  'name := r.FormValue("name")\n\t\tdata, _ := os.ReadFile(root + "/" + name)',
  'data, _ := os.ReadFile(fmt.Sprintf("files/%s", r.FormValue("name")))',
  'data, _ := read(r.FormValue("name"))',
  'data, _ := os.ReadFile(locate(r.FormValue("name")))',
]

const PROGRAMS: {cases: string[]; needs: string[]; command: string; files: Record<string, string>}[] = [
  {
    cases: JAVASCRIPT,
    needs: [],
    command: `${process.execPath} main.js`,
    files: {
      'store.js': `const fs = require('fs')
exports.locate = (name) => __dirname + '/files/' + name
exports.read = function (file, done) { fs.readFile(file, done) }
`,
      'main.js': `const express = require('express')
const fs = require('fs')
const path = require('path')
const store = require('./store')
const ROOT = path.join(__dirname, 'files')
const app = express()
${JAVASCRIPT.map((code, index) => `app.get('/${index}', (req, res) => {\n  ${code}\n})`).join('\n')}
app.use((error, req, res, next) => res.sendStatus(error.status))
const server = app.listen(0, '127.0.0.1', async () => {
  const results = []
  for (let index = 0; index < ${JAVASCRIPT.length}; index++) for (const given of require('./input.json')) {
    const query = new URLSearchParams({name: given.replace('@', __dirname)})
    results.push(await (await fetch('http://127.0.0.1:' + server.address().port + '/' + index + '?' + query)).text())
  }
  process.stdout.write(JSON.stringify(results), () => process.exit())
})
`,
    },
  },
  {
    cases: PYTHON,
    needs: ['python3'],
    command: 'python3 main.py',
    files: {
      'store.py': 'def locate(name):\n    return "files/" + name\n',
      'main.py': `import json
import os
from pathlib import Path

from flask import Flask, request, send_file

import store

ROOT = os.path.abspath("files")
app = Flask(__name__)
${PYTHON.map((code, index) => `\n@app.route("/${index}")\ndef case${index}():\n    name = request.args["name"]\n    ${code}\n`).join('')}
names = [given.replace("@", os.getcwd()) for given in json.load(open("input.json"))]
client = app.test_client()
print(json.dumps([client.get(f"/{at}", query_string={"name": each}).text for at in range(${PYTHON.length}) for each in names]))
`,
    },
  },
  {
    cases: JAVA,
    needs: ['java'],
    command: 'java -XX:TieredStopAtLevel=1 Main.java',
    files: {
      'Main.java': `import java.io.*;
import java.nio.file.*;
import java.util.*;

class Main {
    @interface RequestParam {}
    static final String ROOT = "files";

    private static File locate(String name) {
        return new File(new File(ROOT), name);
    }
${JAVA.map((code, index) => `\n    static InputStream case${index}(@RequestParam String name) throws Exception {\n        ${code}\n    }\n`).join('')}
    public static void main(String[] unused) throws Exception {
        List<String> results = new ArrayList<>();
        for (int index = 0; index < ${JAVA.length}; index++) {
            for (String given : List.of(${INPUTS.map((each) => JSON.stringify(each)).join(', ')})) {
                try {
                    Object stream = Main.class.getDeclaredMethod("case" + index, String.class).invoke(null, given.replace("@", System.getProperty("user.dir")));
                    results.add('"' + new String(((InputStream) stream).readAllBytes()) + '"');
                } catch (java.lang.reflect.InvocationTargetException refused) {
                    results.add("null");
                }
            }
        }
        System.out.println(results);
    }
}
`,
    },
  },
  {
    cases: GO,
    needs: ['go', 'gofmt'],
    command: 'gofmt -d main.go; go run main.go',
    files: {
      'main.go': `package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

const root = "files"

func read(name string) ([]byte, error) {
	return os.ReadFile(filepath.Join(".", root, name))
}

func locate(name string) string {
	return filepath.Join(root, name)
}

var cases = []http.HandlerFunc{
${GO.map((code) => `\tfunc(w http.ResponseWriter, r *http.Request) {\n\t\t${code}\n\t\tw.Write(data)\n\t},`).join('\n')}
}

func main() {
	var inputs, results []string
	text, _ := os.ReadFile("input.json")
	json.Unmarshal(text, &inputs)
	here, _ := os.Getwd()
	for _, each := range cases {
		for _, given := range inputs {
			reply := httptest.NewRecorder()
			each(reply, &http.Request{Form: url.Values{"name": {strings.Replace(given, "@", here, 1)}}})
			results = append(results, reply.Body.String())
		}
	}
	text, _ = json.Marshal(results)
	fmt.Println(string(text))
}
`,
    },
  },
]

async function allFixed(files: Record<string, string>, count: number) {
  const result = await repaired(files, RULES)
  expect(result.reasons).to.deep.equal([])
  expect(result.before).to.have.length(count)
  expect(result.after.map(({path, line}) => result.files[path]!.split('\n')[line! - 1])).to.deep.equal([])
  return result.files
}

for (const {files, cases, needs, command} of PROGRAMS) {
  describe(`the paths of ${Object.keys(files).at(-1)}`, () => {
    needsPrograms(...needs)
    needsFrameworks()

    it('reach the same files in the folder once they are fixed, and none outside it', async () => {
      const fixed: string[] = await outputOf({...FILES, ...(await allFixed(files, cases.length))}, command, INPUTS)
      const old: string[] = await outputOf({...FILES, ...files}, command, INPUTS)
      for (const [index, code] of cases.entries()) {
        const [was, is] = [old, fixed].map((all) => all.slice(index * INPUTS.length, (index + 1) * INPUTS.length))
        expect(was!.slice(0, 2), code).to.deep.equal(['one', 'two'])
        expect(was, code).to.contain('outside')
        expect(is!.slice(0, ORDINARY.length), code).to.deep.equal(was!.slice(0, ORDINARY.length))
        expect(is, code).not.to.contain('outside')
      }
    })
  })
}

describe('a fixed path in Java', () => {
  needsPrograms('java')

  it('takes a name that the locale cannot encode', async () => {
    const source = `import java.io.*;
class Main {
    @interface RequestParam {}
    static void make(@RequestParam String name) throws IOException {
        new FileOutputStream(new File("files", name)).close();
    }
    public static void main(String[] unused) throws IOException {
        make("j\\u00e4rv 100%.txt");
        System.out.println(new File("files").list().length);
    }
}
`
    const fixed = await allFixed({'Main.java': source}, 1)
    expect(await outputOf(fixed, 'mkdir files; LC_ALL=C java -XX:TieredStopAtLevel=1 Main.java')).to.equal(1)
  })
})

describe('the members of an archive', () => {
  needsPrograms('python3', 'java', 'go')

  const PACK = `import io, tarfile, zipfile
with tarfile.open("a.tar", "w") as tar, zipfile.ZipFile("a.zip", "w") as packed:
    for name in ["in.txt", "../escaped.txt"]:
        tar.addfile(tarfile.TarInfo(name), io.BytesIO())
        packed.writestr(name, "")
`
  const UNPACKERS = {
    'all.py': 'import tarfile\nwith tarfile.open("a.tar") as tar:\n    tar.extractall("out")\n',
    'each.py': 'import tarfile\ntar = tarfile.open("a.tar")\nfor member in tar:\n    tar.extract(member, path="out")\n',
    'names.py':
      'import os\nimport zipfile\nfor name in zipfile.ZipFile("a.zip").namelist():\n    open(os.path.join("out", name), "w")\n',
    'main.js': `const fs = require('fs')
const archive = new (require('events'))()
archive.on('entry', (entry) => fs.writeFileSync('out/' + entry.path, ''))
for (const path of ['in.txt', '../escaped.txt']) archive.emit('entry', {path})
`,
    'Main.java': `import java.io.*;
import java.util.zip.*;

class Main {
    public static void main(String[] unused) throws IOException {
        ZipInputStream zip = new ZipInputStream(new FileInputStream("a.zip"));
        for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
            new FileOutputStream(new File("out", entry.getName())).close();
        }
    }
}
`,
    'main.go': `package main

import (
	"archive/zip"
	"os"
	"path/filepath"
)

func unpack(folder string) (count int, err error) {
	archive, _ := zip.OpenReader("a.zip")
	for _, member := range archive.File {
		target := filepath.Join(folder, member.Name)
		os.WriteFile(target, nil, 0o600)
	}
	return len(archive.File), nil
}

func main() { unpack("out") }
`,
  }

  it('stay in their folder once the code is fixed', async () => {
    const runners = {py: 'python3 -W ignore', js: process.execPath, java: 'java -XX:TieredStopAtLevel=1', go: 'go run'}
    const steps = Object.keys(UNPACKERS).map(
      (path) =>
        `rm -rf out escaped.txt; mkdir out; ${runners[path.split('.')[1] as 'py']} ${path} || true; echo '"'$(ls out/in.txt escaped.txt)'",'`,
    )
    const written = (files: object) =>
      outputOf({...files, 'pack.py': PACK}, `python3 pack.py; echo [; ${steps.join('; ')}; echo 0]`)
    const fixed = await allFixed(UNPACKERS, steps.length)
    // Python filters by default from 3.14.
    expect((await written(UNPACKERS)).slice(2, -1)).to.deep.equal(steps.slice(2).map(() => 'escaped.txt out/in.txt'))
    expect((await written(fixed)).slice(0, -1)).to.deep.equal(steps.map(() => 'out/in.txt'))
  })
})
