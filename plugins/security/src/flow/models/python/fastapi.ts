// FastAPI and Starlette.
import {FROM} from '../common.ts'
import type {Model} from '../model.ts'

const RESPONSES = '{fastapi,fastapi.responses,starlette.responses}'
const ROUTE = '{get,post,put,patch,delete,head,options,api_route,websocket}'
const FILLED = {rest: 'http.parameter', except: ['*.{Depends,Security}']}
const HANDLER = {
  ...FILLED,
  decoratedBy: [`*.${ROUTE}`],
  ifFileMatches: /^[ \t]*(from|import) (fastapi|ninja|litestar)\b/m,
  returns: 'fastapi.returned',
}
/** What a route returns is sent as JSON, unless its decorator names another class of response. */
const RETURNED_AS = [
  [/response_class\s*=\s*[\w.]*HTMLResponse/, 'xss'],
  [/response_class\s*=\s*[\w.]*RedirectResponse/, 'redirect'],
  [/response_class\s*=\s*[\w.]*FileResponse/, 'path'],
] as const

export const FASTAPI: Model = {
  language: 'python',
  types: {
    'http.Request': ['{fastapi,fastapi.requests,starlette.requests}.Request()'],
    'http.WebSocket': ['{fastapi,fastapi.websockets,starlette.websockets}.WebSocket()'],
  },
  entries: [
    // It is spelt like a route, and is none.
    {decoratedBy: ['~mock.patch', '{unittest.,}mock.patch']},
    HANDLER,
    {decoratedBy: [`~{router,api_router}.${ROUTE}`], ...FILLED},
    {passedTo: ['*.add_api_route', 'fastapi.{Depends,Security}'], ...FILLED},
    {passedTo: ['starlette.routing.Route'], parameters: ['http.Request']},
  ],
  sources: [
    {annotations: ['fastapi.{Query,Path,Body,Form}'], origin: FROM.parameter},
    {annotations: ['fastapi.Header'], origin: FROM.header},
    {annotations: ['fastapi.Cookie'], origin: FROM.cookie},
    {names: ['{fastapi,starlette.datastructures}.UploadFile().filename'], origin: FROM.upload},
    {names: ['{fastapi,starlette.datastructures}.UploadFile().{read(),file}'], origin: 'an uploaded file'},
    {names: ['http.WebSocket.{receive,iter}_{text,bytes,json}()'], origin: FROM.message},
    {names: ['http.WebSocket.query_params'], origin: FROM.query},
  ],
  sinks: [
    ...RETURNED_AS.map(([type, weakness]) => ({
      calls: ['fastapi.returned'],
      when: [{decorator: type}],
      form: 'string' as const,
      weakness,
    })),
    {calls: ['*.HTMLResponse'], at: [0, 'content'], form: 'string', weakness: 'xss'},
    {
      calls: [`${RESPONSES}.Response`],
      when: [{at: 'media_type', value: /html|svg/}],
      at: [0, 'content'],
      weakness: 'xss',
    },
    {calls: ['*.RedirectResponse'], at: [0, 'url'], weakness: 'redirect'},
    {calls: [`${RESPONSES}.FileResponse`], at: [0, 'path'], weakness: 'path'},
  ],
  passes: [{as: 'lookup', calls: [`${RESPONSES}.{JSON,ORJSON,PlainText,Streaming,}Response`]}],
}
