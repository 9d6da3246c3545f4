import {type Command, lines, oneLine, styled} from '@terminal221b/contracts'
import type {ModelsInput, ModelsResult} from '@terminal221b/contracts/commands/models'
import {DEFAULT_MODEL, parseModel} from '@terminal221b/kit/config'
import {table} from '@terminal221b/kit/terminal'

function tokens(count: number | undefined): string {
  if (!count) return ''
  return count >= 1e6
    ? `${Number((count / 1e6).toFixed(1))}M`
    : count >= 1e4
      ? `${Math.round(count / 1000)}k`
      : String(count)
}

const dollars = (price: number | undefined): string =>
  price === undefined ? '' : `$${price.toFixed(price > 0 && price < 0.1 ? 3 : 2)}`

const command: Command<ModelsInput, ModelsResult> = {
  async run(input, {config, outbound}) {
    const current = parseModel(config.model ?? DEFAULT_MODEL)
    const provider = input.provider ?? current.provider
    return {
      provider,
      current: current.model,
      models: await outbound.models(provider),
      providers: await outbound.providers(),
    }
  },
  render({provider, current, models}) {
    if (models.length === 0) {
      return lines([
        provider === 'local'
          ? 'A local model is any GGUF file: --model local:PATH.gguf'
          : `${oneLine(provider)} offers no models.`,
      ])
    }
    return table(
      ['MODEL', 'CONTEXT', 'OUTPUT', 'PRICE IN', 'PRICE OUT', ''],
      models.map(({id, contextWindow, maxOutputTokens, price}) => [
        id,
        tokens(contextWindow),
        tokens(maxOutputTokens),
        dollars(price?.input),
        dollars(price?.output),
        id === current ? styled('green', 'current') : '',
      ]),
    )
  },
}

export default command
