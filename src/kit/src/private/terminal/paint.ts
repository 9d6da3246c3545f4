import {styleText} from 'node:util'
import {escapeControls, type Style, type Text} from '@terminal221b/contracts'

/** Escapes every string, then adds the only control sequences that the result holds. */
export function paint(text: Text, colour: boolean, styles: Style[] = []): string {
  if (typeof text === 'string') {
    const safe = escapeControls(text)
    return colour && styles.length > 0 && safe ? styleText(styles, safe, {validateStream: false}) : safe
  }
  if ('style' in text) return paint(text.text, colour, [...styles, text.style])
  return text.map((part) => paint(part, colour, styles)).join('')
}
