// The two places in Markdown where no renderer reads text as markup.
import {oneLine} from '@terminal221b/contracts'

const backtickRuns = (text: string): string[] => text.match(/`+/g) ?? []

export function codeSpan(text: string): string {
  if (text === '') return '` `'
  // The shortest fence that works, since renderers stop matching very long ones.
  const runs = new Set(backtickRuns(text))
  let fence = '`'
  while (runs.has(fence)) fence += '`'
  const padding = /^[` ]|[` ]$/.test(text) ? ' ' : ''
  return fence + padding + oneLine(text) + padding + fence
}

/** Any run of backticks as long as the fence would end the block, so the fence is longer than them all. */
export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat(backtickRuns(text).reduce((most, run) => Math.max(most, run.length + 1), 3))
  return `${fence}${language}\n${text}\n${fence}`
}
