import {expect} from 'chai'
import {needsPrograms} from '../../support/programs.ts'
import {allFixed, needsFrameworks, outputOf} from '../../../plugins/security/test/fixes/web/support.ts'

const TEMPLATES = {
  'a.ejs': '<p title="<%- user.bio %>"><%- user.name -%></p>',
  'a.hbs': '<p>{{{user.name}}} {{&user.name}}</p>',
  'a.pug': 'p!= user.name\np Hello !{user.name}\n',
  'jinja.html': '<p>{{ user.name | safe }}</p>',
  'django.html': '<p>{{ user.name|safe }}</p>',
}
const RENDERERS = {
  'main.js': `const text = (path) => require('fs').readFileSync(path, 'utf8')
const engines = [['ejs', 'a.ejs'], ['handlebars', 'a.hbs'], ['pug', 'a.pug']]
const pages = (name) => engines.map(([engine, path]) => require(engine).compile(text(path))({user: {name, bio: name}}))
console.log(JSON.stringify(require('./input.json').map(pages)))`,
  'main.py': `import json, jinja2
from django.conf import settings
from django.template import Context, Engine
settings.configure()
def pages(user):
    jinja = [jinja2.Template(open("jinja.html").read(), autoescape=on).render(user=user) for on in (False, True)]
    return [*jinja, Engine().from_string(open("django.html").read()).render(Context({"user": user}))]
print(json.dumps([pages({"name": name}) for name in json.load(open("input.json"))]))`,
}

describe('a fixed template', () => {
  needsPrograms('python3')
  needsFrameworks()

  for (const command of ['node main.js', 'python3 main.py'])
    it(`escapes its values once, under ${command}`, async () => {
      const render = (files: Record<string, string>) => outputOf({...files, ...RENDERERS}, command, ['Zoë', '<mark>'])
      const [was, now] = [await render(TEMPLATES), await render(await allFixed(TEMPLATES))]
      expect(now[0]).to.deep.equal(was[0])
      expect(now[1]).to.deep.equal(was[1].map((page: string) => page.replaceAll('<mark>', '&lt;mark&gt;')))
      for (const page of was[1]) expect(page).to.include('<mark>')
    })
})
