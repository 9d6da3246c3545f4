import {type Protocol, providerOf} from '../openai/connection.ts'
import {type Chunk, readReply} from './reply.ts'
import {requestBody} from './request.ts'

export const chatCompletions: Protocol<Chunk> = {
  path: '/chat/completions',
  wanted: ({effort}) => ({effort}),
  body: requestBody,
  read: readReply,
}

export default providerOf(chatCompletions)
