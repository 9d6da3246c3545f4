import {KB} from '../text/sizes.ts'

export const DEFAULT_MODEL = 'claude-sonnet-5-6'
export const DEFAULT_CONTEXT = {maxFiles: 80, maxBytes: 256 * KB} as const
