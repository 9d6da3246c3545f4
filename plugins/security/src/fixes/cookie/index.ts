// A cookie gets Secure and HttpOnly, as far as that leaves it working.
import type {Language} from '../../code/languages.ts'
import {decline, type Fixer, type FixRequest} from '../fixer.ts'
import {namesAround} from '../setting.ts'
import {type Change, repairOf} from './flags.ts'
import {goChanges} from './go.ts'
import {javaChanges} from './java.ts'
import {javascriptChanges} from './javascript.ts'
import {pythonChanges} from './python.ts'

const CHANGES: Partial<Record<Language, (request: FixRequest) => Change[]>> = {
  javascript: javascriptChanges,
  python: pythonChanges,
  java: javaChanges,
  go: goChanges,
}
const FOR_DEVELOPMENT = /debug|\bdev(elop\w*)?\b|is_?dev|insecure|\b(local(host)?|testing|https|tls|ssl)\b/i
const DEVELOPMENT_CLASS = /^(Dev(elopment)?|Local|Test(ing)?)(Config|Settings)?$/

export const setCookieFlags: Fixer = (request) => {
  const {file, span} = request
  const isForDevelopment = file.closest(
    file.nodeAt(span),
    (node) =>
      FOR_DEVELOPMENT.test(node.field('condition')?.text ?? '') ||
      (node.kind === 'class_definition' && DEVELOPMENT_CLASS.test(node.field('name')?.text ?? '')),
  )
  if (isForDevelopment || /(^|[/_.-])(dev|development|local)\.\w+$/.test(file.path))
    decline('The flag seems to be off on purpose, for a site without HTTPS. Make sure that production turns it on.')
  if (/default/i.test(namesAround(file, file.nodeAt(span))))
    decline('This is a default, on which sites without HTTPS may rely. Turn the flag on in the settings of your site.')
  return repairOf(CHANGES[file.language]?.(request) ?? [])
}
