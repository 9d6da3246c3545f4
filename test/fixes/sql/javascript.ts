import {join} from 'node:path'
import {type Case, indented, type Program, SCHEMA} from './programs.ts'
import {DRIVERS, env, needsInstalled, run} from './servers.ts'

const S = 'SELECT name FROM users'

/** What each library's file starts with, how it runs a constant statement, and its cases. */
const LIBRARIES: Record<string, {head: string; plain: string; cases: Case[]}> = {
  sqlite3: {
    head: "const sqlite3 = require('sqlite3');\nconst db = new sqlite3.Database(':memory:');",
    plain: 'new Promise((done) => db.all(text, (error, rows) => done(rows)))',
    cases: [
      [
        'a callback',
        'text',
        `return new Promise((done) => db.all("${S} WHERE name = '" + v + "'", (e, rows) => done(e ?? rows)));`,
      ],
      [
        'double quotes',
        'double',
        `return new Promise((done) => db.all(\`${S} WHERE name = "\${v}"\`, (e, rows) => done(e ?? rows)));`,
      ],
      [
        'values one by one',
        'text',
        `return new Promise((done) => db.all(\`${S} WHERE id > ? AND name = '\${v}' AND age < ?\`, 0, 100, (e, rows) => done(e ?? rows)));`,
      ],
      [
        'names with signs',
        'text',
        `return new Promise((done) => db.all(\`${S} WHERE id > $id AND name = '\${v}'\`, {$id: 0}, (e, rows) => done(e ?? rows)));`,
      ],
      [
        'a number against a sum',
        'age',
        `return new Promise((done) => db.all('${S} WHERE age + 20 < ' + v, (e, rows) => done(e ?? rows)));`,
      ],
      [
        'exec',
        'text',
        `await new Promise((done) => {\n  db.exec(\`UPDATE users SET seen = 1 WHERE name = '\${v}'\`, done);\n});\nreturn seen();`,
      ],
    ],
  },
  better: {
    head: "const Database = require('better-sqlite3');\nconst db = new Database(':memory:');",
    plain: '/^SELECT/.test(text) ? db.prepare(text).all() : db.exec(text)',
    cases: [
      ['a chained statement', 'like', `return db.prepare(\`${S} WHERE name LIKE '%\${v}%'\`).all();`],
      [
        'a statement in a variable',
        'limit',
        `const statement = db.prepare(\`${S} WHERE id > ? ORDER BY id LIMIT \${v}\`);\nreturn statement.all(0);`,
      ],
      ['whole division', 'number', `return db.prepare(\`${S} WHERE 12 = age / \${v}\`).all();`],
      ['named parameters', 'text', `return db.prepare(\`${S} WHERE id > @id AND name = '\${v}'\`).all({id: 0});`],
      ['exec', 'text', `db.exec("UPDATE users SET seen = 1 WHERE name = '" + v + "'");\nreturn seen();`],
      ['a list of numbers', 'numbers', `return db.prepare(\`${S} WHERE id IN (\${v})\`).all();`],
      [
        'a list of names',
        'names',
        `const names = v.split(',');\nreturn db.prepare(\`${S} WHERE name IN ('\${names.join("','")}')\`).all();`,
      ],
      [
        'a list that quotes its items',
        'names',
        `const names = v.split(',');\nreturn db.prepare(\`${S} WHERE name IN (\${names.map((name) => \`'\${name}'\`).join(', ')})\`).all();`,
      ],
      [
        'a variable that is added to itself',
        'text',
        `let sql = '${S} WHERE id > 0';\nsql = sql + " AND name = '" + v + "'";\nsql = \`SELECT * FROM (\${sql}) WHERE name <> '\${req.query.days}'\`;\nreturn db.prepare(sql).all();`,
      ],
      [
        'a constant table',
        'text',
        `const table = 'users';\nreturn db.prepare(\`SELECT name FROM \${table} WHERE name = '\${v}'\`).all();`,
      ],
      [
        'a choice in the text',
        'text',
        `return db.prepare(\`${S} WHERE id > 0 \${v ? \`AND name = '\${v}'\` : ''} \${req.query.w ? \`AND note = '\${req.query.w}'\` : ''}\`).all();`,
      ],
      [
        'a value that changes afterwards',
        'text',
        `let name = v;\nconst sql = \`${S} WHERE name = '\${name}'\`;\nname = 'bob';\nreturn db.prepare(sql).all();`,
      ],
      [
        'a variable that is used again',
        'text',
        `let sql = \`${S} WHERE note = '\${v}'\`;\ndb.prepare(sql).all();\nsql = \`${S} WHERE name = '\${v}'\`;\nreturn db.prepare(sql).all();`,
      ],
      [
        'a statement that is also returned',
        'text',
        `const sql = \`${S} WHERE name = '\${v}'\`;\nconst rows = db.prepare(sql).all();\nreturn v === 'ann' ? [...rows, {name: sql}] : rows;`,
      ],
    ],
  },
  pg: {
    head: "const {Pool} = require('pg');\nconst db = new Pool({connectionString: process.env.POSTGRES});",
    plain: '(await db.query(text)).rows',
    cases: [
      ['a quoted number', 'quotedNumber', `return (await db.query(\`${S} WHERE id = '\${v}'\`)).rows;`],
      [
        'numbered parameters',
        'limit',
        `return (await db.query(\`${S} WHERE id > $1 ORDER BY id LIMIT \${v}\`, [0])).rows;`,
      ],
      ['an object', 'text', `return (await db.query({text: \`${S} WHERE name = '\${v}'\`})).rows;`],
      ['a list', 'numbers', `return (await db.query(\`${S} WHERE id IN (\${v}) ORDER BY id\`)).rows;`],
      [
        'branches',
        'text',
        `let sql = '${S} WHERE id > $1';\nif (req.query.w) sql += " AND note = '" + req.query.w + "'";\nif (v) {\n  sql += \` AND name = '\${v}'\`;\n}\nsql += ' ORDER BY id';\nreturn (await db.query(sql, [0])).rows;`,
      ],
      [
        'a list of its own',
        'text',
        `const params = [];\nlet sql = '${S} WHERE true';\nif (v) sql += \` AND name = '\${v}'\`;\nparams.push(9);\nsql += \` LIMIT $\${params.length}\`;\nreturn (await db.query(sql, params)).rows;`,
      ],
      [
        'joined conditions',
        'text',
        `const conditions = [];\nif (req.query.w) conditions.push(\`age = \${req.query.w}\`);\nif (v) conditions.push(\`name = '\${v}'\`);\nlet sql = '${S}';\nif (conditions.length > 0) sql += ' WHERE ' + conditions.join(' AND ');\nreturn (await db.query(sql)).rows;`,
      ],
      [
        'a loop',
        'text',
        `let sql = '${S} WHERE false';\nfor (const name of ['cy', v]) {\n  sql += \` OR name = '\${name}'\`;\n}\nreturn (await db.query(sql + ' ORDER BY id')).rows;`,
      ],
      [
        'an interval',
        'note',
        `return (await db.query(\`SELECT concat('\${v}', '!') AS name WHERE now() - INTERVAL '\${req.query.days} days' < now()\`)).rows;`,
      ],
    ],
  },
  mysql: {
    head: "const mysql = require('mysql2/promise');\nconst db = mysql.createPool(process.env.MYSQL);",
    plain: '(await db.query(text))[0]',
    cases: [
      ['a limit', 'limit', `return (await db.query('${S} ORDER BY id LIMIT ' + v))[0];`],
      [
        'a question mark in the text',
        'text',
        `return (await db.query(\`${S} WHERE note = '50% off?' AND name = '\${v}'\`))[0];`,
      ],
      [
        'a list of its own, in between',
        'text',
        `let sql = '${S} WHERE id > ?';\nconst params = [0];\nif (v) {\n  sql += \` AND name = '\${v}'\`;\n}\nsql += ' AND age < ?';\nparams.push(100);\nreturn (await db.execute(sql, params))[0];`,
      ],
      [
        'an object for a value',
        'text',
        `const [rows] = await db.query(\`${S} WHERE name = '\${v}' OR name = '\${req.query.object}'\`);\nreturn rows;`,
      ],
      [
        'either of two statements',
        'text',
        `let sql;\nif (req.query.w) {\n  sql = \`${S} WHERE note = '\${req.query.w}' AND id = \${v}\`;\n} else {\n  sql = \`${S} WHERE name = '\${v}'\`;\n}\nreturn (await db.query(sql))[0];`,
      ],
    ],
  },
  sequelize: {
    head: "const {Sequelize} = require('sequelize');\nconst sequelize = new Sequelize('sqlite::memory:', {logging: false});",
    plain: '(await sequelize.query(text))[0]',
    cases: [
      ['no options', 'like', `return (await sequelize.query(\`${S} WHERE name LIKE '%\${v}%'\`))[0];`],
      [
        'replacements',
        'text',
        `return sequelize.query(\`${S} WHERE id>:id AND name='\${v}'\`, {type: 'SELECT', replacements: {id: 0}});`,
      ],
      [
        'bind',
        'text',
        `return sequelize.query(\`${S} WHERE id > $1 AND name = '\${v}'\`, {type: 'SELECT', bind: [0]});`,
      ],
    ],
  },
  knex: {
    head: "const knex = require('knex')({client: 'better-sqlite3', connection: {filename: ':memory:'}, useNullAsDefault: true});",
    plain: 'knex.raw(text)',
    cases: [
      ['raw', 'number', `return knex.raw('${S} WHERE id = ' + v);`],
      ['whereRaw', 'text', `return knex('users').whereRaw(\`?? = '\${v}'\`, ['name']);`],
    ],
  },
  typeorm: {
    head: "const {DataSource} = require('typeorm');\nconst dataSource = new DataSource({type: 'postgres', url: process.env.POSTGRES});\nconst ready = dataSource.initialize();",
    plain: '(await ready).query(text)',
    cases: [
      ['query', 'text', `return dataSource.query(\`${S} WHERE id > $1 AND name = '\${v}'\`, [0]);`],
      [
        'conditions with the same value',
        'text',
        `return dataSource\n  .createQueryBuilder()\n  .select('name')\n  .from('users', 'u')\n  .where(\`name = '\${v}'\`)\n  .orWhere(\`note = 'no \${v}'\`)\n  .getRawMany();`,
      ],
    ],
  },
}

export const JAVASCRIPT_CASES = Object.entries(LIBRARIES).flatMap(([library, {cases}]) =>
  cases.map(([title, ...rest]): Case => [`${library}: ${title}`, ...rest]),
)

const fileOf = ({head, plain, cases}: (typeof LIBRARIES)[string]) => `const app = require('express')();
${head}

const plain = async (text) => ${plain};
exports.plain = plain;

async function seen() {
  const rows = await plain('${S} WHERE seen = 1');
  await plain('UPDATE users SET seen = 0');
  return rows;
}
${cases.map(([, , body]) => `\napp.get('/', async (req, res) => {\n  const v = req.query.v;\n${indented(body, '  ')}\n});\n`).join('')}`

const mainOf = (libraries: string[]) => `const {handlers} = require('express');
(async () => {
  const inputs = process.argv.slice(2);
  if (process.env.MYSQL) await require('mysql2/promise').createPool(process.env.MYSQL.replace(/test$/, '')).query('CREATE DATABASE IF NOT EXISTS test');
  for (const library of ${JSON.stringify(libraries)}) {
    const {plain} = require('./' + library + '/routes');
    for (const text of ${JSON.stringify(SCHEMA)}) await plain(text);
  }
  for (const handler of handlers) {
    for (const v of inputs.splice(0, 2)) {
      const query = {v, days: '2', object: {name: 1}};
      console.log('=' + (await handler({query}).then((rows) => rows.map(({name}) => name)).catch((error) => 'error ' + error.message)));
    }
  }
  process.exit();
})();
`

/** Enough of Express to collect the handlers. */
export const EXPRESS = {
  'node_modules/express/index.js':
    'const handlers = [];\nmodule.exports = Object.assign(() => ({get: (path, handler) => handlers.push(handler)}), {handlers});\n',
}

export function javascriptProgram(test: Mocha.Context, urls: Record<string, string>): Program {
  needsInstalled(test, join(DRIVERS, 'node/pinned'))
  const files = {
    ...Object.fromEntries(Object.entries(LIBRARIES).map(([library, parts]) => [`${library}/routes.js`, fileOf(parts)])),
    'typeorm/package.json': JSON.stringify({dependencies: {typeorm: '0.3', pg: '8'}}),
    ...EXPRESS,
    'main.cjs': mainOf(Object.keys(LIBRARIES)),
  }
  return {files, run: (folders, inputs) => inNode(folders, inputs, urls)}
}

export async function inNode(
  folders: readonly string[],
  inputs: string[],
  urls: Record<string, string>,
  node = join(DRIVERS, 'node/node'),
) {
  const outputs = []
  for (const cwd of folders) {
    const options = {cwd, env: {...env, ...urls, NODE_PATH: join(DRIVERS, 'node/node_modules')}}
    outputs.push((await run(node, ['main.cjs', ...inputs], options)).stdout)
  }
  return outputs
}

export const BUILT_IN_CASES = LIBRARIES.better!.cases

/** The cases of better-sqlite3, with the driver that newer versions of Node have. */
export function builtInProgram(test: Mocha.Context): Program {
  const node = join(DRIVERS, '../node24/bin/node')
  needsInstalled(test, node)
  const head = "const {DatabaseSync} = require('node:sqlite');\nconst db = new DatabaseSync(':memory:');"
  const files = {...EXPRESS, 'own/routes.js': fileOf({...LIBRARIES.better!, head}), 'main.cjs': mainOf(['own'])}
  return {files, run: (folders, inputs) => inNode(folders, inputs, {}, node)}
}
