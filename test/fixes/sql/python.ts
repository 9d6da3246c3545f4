import {writeFileSync} from 'node:fs'
import {join} from 'node:path'
import {type Case, indented, type Program, SCHEMA} from './programs.ts'
import {DRIVERS, env, needsInstalled, run} from './servers.ts'

const S = 'SELECT name FROM users'

/** Each library's file defines `plain`, which runs a constant statement. */
const LIBRARIES: Record<string, {head: string; cases: Case[]}> = {
  sqlite: {
    head: 'import sqlite3\n\nimport pandas as pd\n\ndb = sqlite3.connect(":memory:")\nplain = db.execute',
    cases: [
      ['an f-string', 'text', `return db.execute(f"${S} WHERE name = '{v}'").fetchall()`],
      [
        'the % operator',
        'like',
        `return db.execute("${S} WHERE note LIKE '%%off%%' AND name LIKE '%%%s%%'" % v).fetchall()`,
      ],
      [
        'format, with a constant table',
        'text',
        `return db.execute("SELECT name FROM {} WHERE name = '{}'".format(TABLE, v)).fetchall()`,
      ],
      ['a number against a sum', 'age', `return db.execute("${S} WHERE age + 20 < " + v).fetchall()`],
      ['a tuple', 'text', `return db.execute(f"${S} WHERE name = '{v}' AND id > ?", (0,)).fetchall()`],
      ['names', 'text', `return db.execute(f"${S} WHERE id > :v AND name = '{v}'", {"v": 0}).fetchall()`],
      [
        'a variable of values',
        'text',
        `values = (0, 100)\nreturn db.execute(f"${S} WHERE id > ? AND age < ? AND name = '{v}'", values).fetchall()`,
      ],
      [
        'several lines',
        'text',
        `sql = (\n    "SELECT name "\n    f"FROM {TABLE} "\n    f"WHERE name = '{v}'"\n)\nprint(sql)\nreturn db.execute(sql).fetchall()`,
      ],
      [
        'branches',
        'text',
        `sql = "${S} WHERE 1 = 1"\nif w: sql += " AND note = '%s'" % w\nif v:\n    sql = sql + " AND name = '" + v + "'"\nreturn db.execute(sql).fetchall()`,
      ],
      [
        'a list',
        'names',
        `names = v.split(",")\nreturn db.execute("${S} WHERE name IN (%s)" % ",".join("'%s'" % name for name in names)).fetchall()`,
      ],
      [
        'a format string in a variable',
        'like',
        `sql = "${S} WHERE name LIKE '%%%s%%'"\nreturn db.execute(sql % v).fetchall()`,
      ],
      [
        'a variable that is formatted into itself',
        'text',
        `sql = "SELECT name FROM {} WHERE name = '{}'"\nsql = sql.format(TABLE, v)\nreturn db.execute(sql).fetchall()`,
      ],
      ['pandas', 'text', `return pd.read_sql_query(f"${S} WHERE name = '{v}'", db).values`],
    ],
  },
  psycopg2: {
    head: 'import psycopg2\n\ndb = psycopg2.connect(os.environ["POSTGRES"])\ndb.autocommit = True\ncursor = db.cursor()\nplain = cursor.execute',
    cases: [
      [
        'a percent sign in the text',
        'text',
        `cursor.execute(f"${S} WHERE note LIKE '50%' AND id % 2 = 1 AND name = '{v}'")\nreturn cursor.fetchall()`,
      ],
      [
        'a formatter that stays',
        'text',
        `cursor.execute("SELECT name FROM %s WHERE note LIKE '50%%' AND name = '%s'" % (TABLE, v))\nreturn cursor.fetchall()`,
      ],
      [
        'a pattern beside parameters',
        'like',
        `cursor.execute(f"${S} WHERE id > %(id)s AND name LIKE '%%{v}%%'", {"id": 0})\nreturn cursor.fetchall()`,
      ],
      [
        'joined conditions',
        'text',
        `where = ["id > 0"]\nif w:\n    where.append(f"age = {w}")\nif v:\n    where.append(f"name = '{v}'")\ncursor.execute("${S} WHERE " + " AND ".join(where))\nreturn cursor.fetchall()`,
      ],
    ],
  },
  psycopg: {
    head: 'import psycopg\n\ndb = psycopg.connect(os.environ["POSTGRES"], autocommit=True)\nplain = db.execute',
    cases: [
      ['a quoted number', 'quotedNumber', `return db.execute(f"${S} WHERE id = '{v}'").fetchall()`],
      ['a list of numbers', 'numbers', `return db.execute(f"${S} WHERE id IN ({v}) ORDER BY id").fetchall()`],
    ],
  },
  pymysql: {
    head: 'import pymysql\n\ndb = pymysql.connect(host="127.0.0.1", port=int(os.environ["MYSQL_PORT"]), user="root")\ncursor = db.cursor()\nplain = cursor.execute\nplain("CREATE DATABASE IF NOT EXISTS test")\nplain("USE test")',
    cases: [['a limit', 'limit', `cursor.execute("${S} ORDER BY id LIMIT {}".format(v))\nreturn cursor.fetchall()`]],
  },
  asyncpg: {
    head: 'import asyncpg\n\nplain = len',
    cases: [
      [
        'branches',
        'number',
        `conn = await asyncpg.connect(os.environ["POSTGRES"])\nsql = "${S} WHERE age > $1"\nif w:\n    sql += f" AND name = '{w}'"\nif v:\n    sql += f" AND id = {v}"\nreturn await conn.fetch(sql, 0)`,
      ],
    ],
  },
  alchemy: {
    head: 'from sqlalchemy import column, create_engine, select, table, text\n\nengine = create_engine(os.environ["POSTGRES"].replace("postgres:", "postgresql:"), isolation_level="AUTOCOMMIT")\nconn = engine.connect()\nplain = len',
    cases: [
      ['text', 'like', `return conn.execute(text(f"${S} WHERE name LIKE '%{v}%'")).all()`],
      [
        'text in a variable, with branches',
        'text',
        `sql = "${S} WHERE id > :id"\nif v:\n    sql += f" AND name = '{v}'"\nstatement = text(sql)\nreturn conn.execute(statement, {"id": 0}).all()`,
      ],
      [
        'a clause',
        'text',
        `return conn.execute(select(column("name")).select_from(table("users")).where(text(f"name = '{v}'"))).all()`,
      ],
    ],
  },
  django: {
    head: 'import django\nfrom django.conf import settings\nfrom django.db import connection, models\n\nsettings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "django.db"}})\ndjango.setup()\nplain = connection.cursor().execute\n\n\nclass User(models.Model):\n    name = models.TextField()\n\n    class Meta:\n        app_label = "a"',
    cases: [
      [
        'a cursor',
        'like',
        `with connection.cursor() as cursor:\n    cursor.execute("${S} WHERE name LIKE '%" + v + "%'")\n    return cursor.fetchall()`,
      ],
      [
        'raw',
        'text',
        `rows = User.objects.raw("SELECT id, name FROM users WHERE note LIKE '50%%' AND name='" + v + "'AND id > 0")\nreturn [[row.name] for row in rows]`,
      ],
    ],
  },
}

export const PYTHON_CASES = Object.entries(LIBRARIES).flatMap(([library, {cases}]) =>
  cases.map(([title, ...rest]): Case => [`${library}: ${title}`, ...rest]),
)

const handlerOf = ([, , body]: Case, index: number) =>
  `\n\n@app.route("/")\nasync def handler${index}():\n    v = request.args.get("v")\n    w = request.args.get("w")\n${indented(body, '    ')}\n`

/** Enough of Flask to collect the handlers. The scan does not see it. */
const FLASK =
  'import types\n\nhandlers = []\nrequest = types.SimpleNamespace()\n\n\ndef Flask(name):\n    return types.SimpleNamespace(route=lambda path: handlers.append)\n'

const MAIN = `import asyncio, importlib, sys
import flask

for library in ${JSON.stringify(Object.keys(LIBRARIES))}:
    for statement in ${JSON.stringify(SCHEMA)}:
        importlib.import_module("with_" + library).plain(statement)
for index, v in enumerate(sys.argv[1:]):
    flask.request.args = {"v": v}
    try:
        print("=" + ",".join(row[0] for row in asyncio.run(flask.handlers[index // 2]())))
    except Exception as error:
        print("=error", repr(error))
`

export function pythonProgram(test: Mocha.Context, urls: Record<string, string>): Program {
  needsInstalled(test, join(DRIVERS, 'python/pinned'))
  const start = 'import os\n\nfrom flask import Flask, request\n'
  const files = Object.entries(LIBRARIES).map(
    ([library, {head, cases}]) =>
      [
        `with_${library}.py`,
        `${start}${head}\napp = Flask(__name__)\nTABLE = "users"\n${cases.map(handlerOf).join('')}`,
      ] as const,
  )
  return {
    files: {...Object.fromEntries(files), 'main.py': MAIN},
    run: (folders, inputs) => inPython(folders, inputs, urls),
  }
}

export async function inPython(folders: readonly string[], inputs: string[], urls: Record<string, string>) {
  const outputs = []
  for (const cwd of folders) {
    writeFileSync(join(cwd, 'flask.py'), FLASK)
    outputs.push(
      (
        await run(join(DRIVERS, 'python/bin/python'), ['main.py', ...inputs], {
          cwd,
          env: {...env, ...urls, DJANGO_ALLOW_ASYNC_UNSAFE: '1'},
        })
      ).stdout,
    )
  }
  return outputs
}
