import {join} from 'node:path'
import {expect} from 'chai'
import {fixedText, repaired} from '../../../plugins/security/test/fixes/support.ts'
import {EXPRESS, inNode} from './javascript.ts'
import {type Case, indented, itKeepsAnswers} from './programs.ts'
import {inPython} from './python.ts'
import {DRIVERS, needsInstalled, serverOf} from './servers.ts'

const USERS = JSON.stringify([
  {name: 'ann', age: 30},
  {name: 'bob', age: 41},
  {name: 'root', age: 99},
])

/** Each is JSON. */
const INPUTS = {
  text: ['"ann"', '{"$ne": null}'],
  double: ['"ann"', `"x' || this.name == 'root"`],
  number: ['"41"', '"0 || this.age == 99"'],
}

const IN_JAVASCRIPT: Case[] = [
  ['a field', 'text', 'return all(users.find({name: req.body.v}));'],
  ['a shorthand', 'text', 'const {v: name} = req.body;\nreturn all(users.find({name, age: {$gt: 0}}));'],
  ['alternatives', 'text', 'return all(users.find({$or: [{name: req.body.v}, {name: /^b/}]}));'],
  [
    'a filter that grows',
    'text',
    'const filter = {};\nif (req.body.v) filter.name = req.body.v;\nreturn all(users.find(filter));',
  ],
  ['text in $where', 'double', "return all(users.find({$where: `this.name === '${req.body.v}'`}));"],
  [
    'a number in $where',
    'number',
    "const code = 'this.age == ' + req.body.v;\nreturn all(users.find({$where: code}));",
  ],
]

const javascriptWith = (head: string) => `const app = require('express')();
${head}
${IN_JAVASCRIPT.map(([, , body]) => `\napp.get('/', async (req, res) => {\n${indented(body, '  ')}\n});\n`).join('')}
(async () => {
  for (const user of ${USERS}) await add(user);
  for (const [index, v] of process.argv.slice(2).entries()) {
    const rows = require('express').handlers[index >> 1]({body: {v: JSON.parse(v)}});
    console.log('=' + (await rows.then((found) => found.map(({name}) => name).sort()).catch(() => 'error')));
  }
  process.exit();
})();
`

const PYTHON = `import json, os, sys, uuid

import flask
import pymongo
from flask import Flask, request

app = Flask(__name__)
users = pymongo.MongoClient(os.environ["MONGODB"]).test[uuid.uuid4().hex]


@app.route("/")
def search():
    query = {"age": {"$gt": 0}}
    query["name"] = request.json["v"]
    return [users.find_one({"name": request.json.get("v")}, sort=[("age", -1)]), *users.find(query)]


users.insert_many(${USERS})
for v in sys.argv[1:]:
    setattr(flask.request, "json", {"v": json.loads(v)})
    print("=" + ",".join(row["name"] for row in flask.handlers[0]() if row))
`

describe("a program whose filters cannot be given a request's operators", () => {
  const mongodb = serverOf('mongodb')
  const urls = () => ({MONGODB: `mongodb://127.0.0.1:${mongodb.port}`})

  for (const [library, head] of Object.entries({
    mongodb:
      "const {MongoClient} = require('mongodb');\nconst users = new MongoClient(process.env.MONGODB).db().collection(`users${process.pid}`);\nconst add = (user) => users.insertOne(user);\nconst all = (cursor) => cursor.toArray();",
    marsdb:
      "const {Collection} = require('marsdb');\nconst users = new Collection('users');\nconst add = (user) => users.insert(user);\nconst all = (cursor) => cursor;",
  })) {
    describe(`with ${library}`, () =>
      itKeepsAnswers(
        IN_JAVASCRIPT,
        (test) => {
          needsInstalled(test, join(DRIVERS, 'node/pinned'))
          return {
            files: {...EXPRESS, 'main.cjs': javascriptWith(head)},
            run: (folders, inputs) => inNode(folders, inputs, urls()),
          }
        },
        INPUTS,
      ))
  }

  describe('with PyMongo', () =>
    itKeepsAnswers(
      [['find and find_one', 'text', '']],
      (test) => {
        needsInstalled(test, join(DRIVERS, 'python/pinned'))
        return {files: {'main.py': PYTHON}, run: (folders, inputs) => inPython(folders, inputs, urls())}
      },
      INPUTS,
    ))
})

describe('the fix of a filter', () => {
  const handler = (body: string) => `app.post('/', (req, res) => {\n  ${body}\n})\n`

  it('leaves alone what is meant as a condition, or is not from the request', async () => {
    const body =
      'const age = {$gt: 1}; users.find({name: req.body.name, age, owner: req.user.id, tag: new RegExp("a")})'
    expect(await fixedText('a.js', handler(body), /sql/)).to.equal(handler(body.replace('req.body.name', '{$eq: $&}')))
  })

  for (const [body, reason] of [
    ['users.find(req.body)', 'is the request itself'],
    ['users.find({...req.query, name: req.body.name})', 'is the request itself'],
    ['const user = {name: req.body.name}; users.findOne(user); users.insertOne(user)', '`user` is also used on line 2'],
    ['users.find({name: req.body.all ? {$ne: null} : req.body.name})', 'may be meant as a condition'],
    ['users.find({$where: req.query.code})', 'a part of the code'],
    ["users.find({$where: 'this.' + req.query.field + ' > 1'})", 'a part of the code'],
    ['users.find({$where: `/${req.query.name}/.test(this.name)`})', 'a part of the code'],
  ] as const) {
    it(`declines ${body}`, async () => {
      expect((await repaired({'a.js': handler(body)}, /sql/)).reasons.join()).to.contain(reason)
    })
  }
})
