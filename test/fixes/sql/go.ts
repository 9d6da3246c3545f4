import {copyFileSync} from 'node:fs'
import {join} from 'node:path'
import {expect} from 'chai'
import {type Case, indented, type Program, SCHEMA} from './programs.ts'
import {DRIVERS, needsInstalled, run} from './servers.ts'

const S = 'SELECT name FROM users'

const PLAIN: Case[] = [
  ['Sprintf', 'like', `return names(db.Query(fmt.Sprintf("${S} WHERE id > %d AND name LIKE '%%%s%%'", len(w), v)))`],
  ['a number against a sum', 'age', `return names(db.QueryContext(r.Context(), "${S} WHERE age + 20 < "+v))`],
  [
    'branches',
    'text',
    `query := "${S} WHERE 1 = 1"\nif w != "" {\n\tquery += " AND age = " + w\n}\nif v != "" {\n\tquery += fmt.Sprintf(" AND name = '%s'", v)\n}\nreturn names(db.Query(query))`,
  ],
  [
    'a format string in a constant',
    'text',
    `const template = "${S} WHERE name = '%s'"\nreturn names(db.Query(fmt.Sprintf(template, v)))`,
  ],
  [
    'a builder',
    'text',
    `var query strings.Builder\nquery.WriteString("${S} WHERE id > 0")\nquery.WriteString(" AND name = '" + v + "'")\nreturn names(db.Query(query.String()))`,
  ],
  [
    'a prepared statement',
    'text',
    `statement, err := db.Prepare(\`${S} WHERE name = '\` + v + \`'\`)\nif err != nil {\n\treturn nil, err\n}\ndefer statement.Close()\nreturn names(statement.Query())`,
  ],
]

const PACKAGES: Record<string, {imports: string[]; head: string; cases: Case[]}> = {
  lite: {
    imports: ['"database/sql"', '"fmt"', '"net/http"', '"strings"', '', '_ "github.com/mattn/go-sqlite3"'],
    head: 'var db, _ = sql.Open("sqlite3", "users.db")',
    cases: [
      ...PLAIN,
      [
        'a slice of values',
        'text',
        `args := []any{0}\nreturn names(db.Query("${S} WHERE name = '"+v+"' AND id > ?", args...))`,
      ],
    ],
  },
  postgres: {
    imports: [
      '"database/sql"',
      '"fmt"',
      '"net/http"',
      '"os"',
      '"strings"',
      '',
      '_ "github.com/jackc/pgx/v5/stdlib"',
      '"github.com/jmoiron/sqlx"',
    ],
    head: 'var db, _ = sql.Open("pgx", os.Getenv("POSTGRES"))',
    cases: [
      ...PLAIN,
      [
        'sqlx',
        'quotedNumber',
        `var found []string\nx := sqlx.MustConnect("pgx", os.Getenv("POSTGRES"))\nerr := x.Select(&found, "${S} WHERE age > $1 AND id = '"+v+"'", 0)\nreturn found, err`,
      ],
    ],
  },
  mapper: {
    imports: ['"database/sql"', '"fmt"', '"net/http"', '"os"', '', '"gorm.io/driver/postgres"', '"gorm.io/gorm"'],
    head: 'var orm, _ = gorm.Open(postgres.Open(os.Getenv("POSTGRES")))\nvar db, _ = orm.DB()',
    cases: [
      [
        'Raw',
        'limit',
        `var found []string\nerr := orm.Raw("${S} ORDER BY id LIMIT " + v).Scan(&found).Error\nreturn found, err`,
      ],
      [
        'Where',
        'text',
        `var found []string\nerr := orm.Table("users").Where(fmt.Sprintf("name = '%s'", v)).Pluck("name", &found).Error\nreturn found, err`,
      ],
    ],
  },
}

export const GO_CASES = Object.entries(PACKAGES).flatMap(([name, {cases}]) =>
  cases.map(([title, ...rest]): Case => [`${name}: ${title}`, ...rest]),
)

const handlerOf = ([, , body]: Case, index: number) => `
func handle${index}(r *http.Request) ([]string, error) {
	v, w := r.FormValue("v"), r.FormValue("w")
	_ = w
${indented(body, '\t')}
}
`

const packageOf = (name: string, {imports, head, cases}: (typeof PACKAGES)[string]) => `package ${name}

import (
${indented(imports.join('\n'), '\t')}
)

${head}

func Handlers() []func(*http.Request) ([]string, error) {
${SCHEMA.map((statement) => `\tdb.Exec("${statement}")`).join('\n')}
	return []func(*http.Request) ([]string, error){${cases.map((_, index) => `handle${index}`).join(', ')}}
}

func names(rows *sql.Rows, err error) (found []string, _ error) {
	for err == nil && rows.Next() {
		found = append(found, "")
		err = rows.Scan(&found[len(found)-1])
	}
	return found, err
}
${cases.map(handlerOf).join('')}`

const MAIN = `package main

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"

${Object.keys(PACKAGES)
  .toSorted()
  .map((name) => `\t"drivers/${name}"`)
  .join('\n')}
)

func main() {
	handlers := append(append(lite.Handlers(), postgres.Handlers()...), mapper.Handlers()...)
	for index, v := range os.Args[1:] {
		if found, err := handlers[index/2](&http.Request{Form: url.Values{"v": {v}}}); err != nil {
			fmt.Println("=error", err)
		} else {
			fmt.Println("=" + strings.Join(found, ","))
		}
	}
}
`

export function goProgram(test: Mocha.Context, urls: Record<string, string>): Program {
  needsInstalled(test, join(DRIVERS, 'go/pinned'))
  const packages = Object.entries(PACKAGES).map(
    ([name, parts]) => [`${name}/handlers.go`, packageOf(name, parts)] as const,
  )
  return {
    files: {...Object.fromEntries(packages), 'main.go': MAIN},
    async run(folders, inputs) {
      const outputs = []
      for (const cwd of folders) {
        for (const name of ['go.mod', 'go.sum']) copyFileSync(join(DRIVERS, 'go', name), join(cwd, name))
        // The installer's flags, so that its build of SQLite is reused.
        const env = {...process.env, CGO_CFLAGS: '-O0', GOPROXY: 'off', GOFLAGS: '-mod=mod'}
        expect((await run('gofmt', ['-d', '.'], {cwd}).catch((error: {stdout: string}) => error)).stdout).to.equal('')
        await run('go', ['build', '-ldflags=-s -w', '-o', 'program'], {cwd, env})
        outputs.push((await run(join(cwd, 'program'), inputs, {cwd, env: urls})).stdout)
      }
      return outputs
    },
  }
}
