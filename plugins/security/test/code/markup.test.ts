import {Lang, parse} from '@ast-grep/napi'
import {expect} from 'chai'
import {type MarkupKind, scriptsOf} from '../../src/code/regions/markup.ts'

const lineLengths = (text: string) => text.split('\n').map(({length}) => length)

/** The calls in a file's scripts, which must parse and keep the file's shape. */
function callsIn(page: string, flavour: MarkupKind = 'html') {
  const {text, isTypeScript} = scriptsOf(page, flavour)!
  expect(lineLengths(text)).to.deep.equal(lineLengths(page))
  const root = parse(isTypeScript ? Lang.TypeScript : Lang.JavaScript, text).root()
  expect(root.find({rule: {kind: 'ERROR'}}), text).to.equal(null)
  return root.findAll({rule: {kind: 'call_expression'}}).map((call) => call.text().replace(/\s+/g, ''))
}

describe('the scripts of a page or a component', () => {
  it('stay where they are', () => {
    const page = '<p>😀 a()</p>\r\n<SCRIPT defer data-a="b>c">\r\nrun("<b>")\r\n</SCRIPT >'
    expect(callsIn(page)).to.deep.equal(['run("<b>")'])
    expect(scriptsOf(page, 'html')!.text.indexOf('run')).to.equal(page.indexOf('run'))
  })

  it('do not run into each other', () => {
    expect(callsIn('<script>a</script>\n<script>(b)</script>')).to.deep.equal([])
    expect(callsIn('<script>a() // one</script><script type="module">b()</script>')).to.deep.equal(['a()', 'b()'])
  })

  it('include one that is never closed', () => expect(callsIn('<script>a()')).to.deep.equal(['a()']))

  for (const page of [
    '<p>a()</p>',
    '<script src="a.js"></script>',
    '<!-- <script>a()</script> -->',
    '{# <script>a()</script> #}',
    '<textarea><script>a()</script></textarea>',
    '<script type="application/ld+json">{}</script><script type="text/template">a()</script>',
    '<script lang="coffee">a()</script>',
  ]) {
    it(`are none in ${page}`, () => expect(scriptsOf(page, 'html')).to.equal(undefined))
  }

  for (const script of [
    'const a = {{ a|tojson }}, b = {c: {{{ c }}}}, d_{{ id }} = "{% url "home" %}"',
    'const a = {% if a %}true{% else %}false{% endif %} {# why #}',
    '{% for row in rows %}\nrows[{{\n row.id }}] = 1\n{% endfor %}',
    '<% if (a) { %> a = <%- JSON.stringify(a) %> <% } %>',
    '{{#if a}} a = {{a}} {{/if}}',
    'const a = [[${a}]], b = <?= $b ?>',
    'const a = <p style={{color: 1}} />',
  ]) {
    it(`parse with ${JSON.stringify(script)}`, () => {
      expect(callsIn(`<script>${script}\nrun(a)</script>`)).to.deep.equal(['run(a)'])
    })
  }

  it('lose ${…} only in JSP', () => {
    expect(callsIn('<script>`${a()}`</script>')).to.deep.equal(['a()'])
    expect(callsIn('<%@ page %><script>a(${b})</script>')).to.deep.equal(['a(____)'])
  })

  it('have a call for each v-html', () => {
    const page = `<template><p v-html="a.b"/><!-- <p v-html="c"/> --><p\nv-html='d("e")'>{{ f() }}</p><p v-html=g\n/></template>
<script setup lang="ts">const a: A = h()</script><style>p {}</style>`
    expect(callsIn(page, 'vue')).to.deep.equal(['$html(a.b)', '$html(d("e"))', 'd("e")', '$html(g)', 'h()'])
    expect(scriptsOf(page, 'vue')!.text.indexOf('a.b')).to.equal(page.indexOf('a.b'))
    expect(scriptsOf(page, 'vue')!.isTypeScript).to.equal(true)
  })

  it('have a call for each {@html}', () => {
    const page = `<script>const a = '{@html no}'</script><b on:click={() => a > 1}>It's</b>
{#if a}{@html a}{@html {b: '}'}.b}{/if}<!-- {@html no} -->{@html\nc}{@html open`
    expect(callsIn(page, 'svelte')).to.deep.equal(['$html(a)', "$html({b:'}'}.b)", '$html(c)'])
  })
})
