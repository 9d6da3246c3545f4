import type {SlashCommand, UsageReport} from '@terminal221b/contracts'
import {table} from '@terminal221b/kit/terminal'
import {stacked} from '../text/display.ts'
import {contextLine, digits} from './shared/figures.ts'

const HEADINGS = ['Model', 'Requests', 'In', 'Cached', 'Out', 'Cost']

function rowOf({model, requests, usage, costUsd}: UsageReport['models'][number]): string[] {
  const {inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0} = usage
  const sent = inputTokens + cacheReadTokens + cacheWriteTokens
  const cached = `${Math.round((100 * cacheReadTokens) / (sent || 1))}%`
  const cost = costUsd === undefined ? 'unknown' : `$${costUsd.toFixed(costUsd < 1 ? 4 : 2)}`
  return [model, digits(requests), digits(sent), cached, digits(outputTokens), cost]
}

const command: SlashCommand = {
  summary: 'Show tokens, cache hits, cost and rate limits',
  async run(_, host) {
    const {models, context, rateLimits} = await host.session.usage()
    const limits = rateLimits.map(
      ({name, remaining = 0, limit}) => `${digits(remaining)}${limit ? ` of ${digits(limit)}` : ''} ${name}`,
    )
    host.show(
      stacked([
        [models.length > 0 ? table(HEADINGS, models.map(rowOf)) : 'Nothing has been sent yet.\n', contextLine(context)],
        ...(limits.length > 0 ? [`Left before the rate limit: ${limits.join(', ')}.`] : []),
      ]),
    )
  },
}

export default command
