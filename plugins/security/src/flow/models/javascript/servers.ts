// Node's http, Express, Fastify, Koa, Hapi, NestJS and Next.js. Their requests and responses are alike enough to share types.
import {FROM, isNotHtml} from '../common.ts'
import type {Model} from '../model.ts'

const VERBS = '{get,post,put,patch,delete,del,all,options,head,use}'
const KOA = '{koa(),koa-router(),@koa/router(),koa-route}'
const REQUEST = '{http.Request,~req,~request}'
const HANDLER = ['http.Request', 'http.Response']
const DEFAULT_EXPORT = /export default $/
const IS_FASTIFY = {at: '$RECEIVER', source: /^reply\b(?!.*html)/}
const BY_REQUEST = ['ssrf', 'redirect', 'log'] as const

export const SERVERS: Model = {
  language: 'javascript',
  types: {
    'http.Router': [
      '{express,express.Router,express.Express,express.Application,connect,restify.createServer,polka,router}()',
      'fastify{,.fastify,.FastifyInstance}()',
      `http.Router.${VERBS}()`,
      'http.Router.route()',
    ],
    'http.Request': [
      '{express.Request,http.IncomingMessage,fastify.FastifyRequest,next.NextApiRequest,@hapi/hapi.Request,@nestjs/common.RawBodyRequest}()',
      '{http.Context,http.Request}.{request,req,raw}',
      '~ctx.{request,req}',
    ],
    'http.Response': [
      '{express.Response,http.ServerResponse,fastify.FastifyReply,next.NextApiResponse}()',
      '{http.Response,~res,~reply}.{status,code,set,header,cookie,type,contentType,writeHead}()',
      '{http.Context,http.Response}.{response,res,raw}',
    ],
    'http.Context': [
      'koa.{Context,ParameterizedContext}()',
      '{koa-router,@koa/router}.RouterContext()',
      'next.GetServerSidePropsContext()',
      'hono.Context()',
    ],
    'web.Request': ['next/server.NextRequest()', 'web.Event.request', 'web.Request.clone()'],
    'hapi.Toolkit': ['@hapi/hapi.ResponseToolkit()'],
    'web.Event': ['@sveltejs/kit.RequestEvent()'],
    'next.Props': [],
  },
  entries: [
    {passedTo: [`${KOA}.${VERBS}`], parameters: ['http.Context'], when: [{at: '$RECEIVER', name: /koa/}]},
    {
      passedTo: [`http.Router.${VERBS}`],
      unless: [{at: '*', source: /^(async\s*)?(function\s*\w*\s*)?\(\s*_?err/}],
      parameters: HANDLER,
      returns: 'http.returned',
    },
    {passedTo: [`hono.Hono().${VERBS}`], parameters: ['http.Context']},
    {passedTo: ['*.on'], when: [{at: 0, value: /^request$/}, {file: /createServer|http\.Server/}], parameters: HANDLER},
    {
      passedTo: [
        '{http,https,http2}.{createServer,createSecureServer,Server}',
        '{firebase-functions.https.onRequest,micro}',
      ],
      parameters: HANDLER,
    },
    {
      passedTo: [`~{app,router,server,api,fastify,routes}.${VERBS}`],
      when: [{at: 0, value: /^[/*]/}],
      unless: [{at: '*', source: /^(async\s*)?(function\s*\*?\s*)?\(?\s*(ctx|c|context|_?err\w*)\b/}],
      parameters: HANDLER,
    },
    {passedTo: ['{http.Router,~fastify}.route', `http.Router.${VERBS}`], option: 'handler', parameters: HANDLER},
    {
      passedTo: ['*.route'],
      option: 'handler',
      when: [{at: 0, source: /\bpath\s*:/}],
      parameters: ['http.Request', 'hapi.Toolkit'],
      returns: 'http.Response.send',
    },
    {
      path: /(^|\/)app\/(.*\/)?route\.[jt]s$/,
      named: /^(GET|POST|PUT|PATCH|DELETE|HEAD)$/,
      parameters: ['web.Request', 'next.Props'],
    },
    {
      path: /(^|\/)app\/(.*\/)?page\.[jt]sx?$/,
      named: /^(default|generateMetadata|\w*Page)$/,
      parameters: ['next.Props'],
    },
    {
      path: /(^|\/)(middleware|proxy)\.[jt]s$/,
      named: /^(middleware|proxy)$/,
      signature: /^\w+$/,
      parameters: ['web.Request'],
    },
    {path: /(^|\/)app\/(.*\/)?page\.[jt]sx?$/, after: DEFAULT_EXPORT, parameters: ['next.Props']},
    {path: /(^|\/)pages\/api\//, after: DEFAULT_EXPORT, parameters: HANDLER},
    // Anyone can call a server action, with any arguments.
    {
      after: /export (const \w+ = )?$/,
      ifFileMatches: /^\s*(\/\/.*\s*)*['"]use server['"]/,
      parameters: ['next.argument', 'next.argument', 'next.argument'],
    },
    {path: /\+(page\.|layout\.)?server\.[jt]s$/, after: /export (const \w+(: \w+)? = )?$/, parameters: ['web.Event']},
    {path: /(^|\/)pages\/api\//, named: /^(default|handler)$/, parameters: HANDLER},
    {named: /^getServerSideProps$/, parameters: ['http.Context']},
    {
      signature: /^(_?req|request|%\d+),(_?res|resp|reply)(,_?next|,done)?$|^_?req,response|^request,response(,next)?$/,
      parameters: HANDLER,
    },
    {signature: /^_?err(or)?,_?req(uest)?,_?res(ponse)?,_?next$/, parameters: [undefined, ...HANDLER]},
    {signature: /^req(uest)?,h$/, parameters: ['http.Request', 'hapi.Toolkit'], returns: 'http.Response.send'},
    {
      signature: /^req(uest)?,res(ponse)?,(params|details|match|tokens|query)$/,
      parameters: [...HANDLER, 'http.routeParameters'],
    },
    {signature: /^req(uest)?,res(ponse)?,/, parameters: HANDLER},
    {signature: /^\w+,req(uest)?,res(ponse)?(,|$)/, parameters: [undefined, ...HANDLER]},
    {signature: /^ctx,next$/, parameters: ['http.Context']},
    {decoratedBy: ['@nestjs/common.{Get,Post,Put,Patch,Delete,All}'], returns: 'http.returned'},
  ],
  sources: [
    {names: [`${REQUEST}.query`, '{http.Context,~ctx}.{query,querystring}'], origin: FROM.query, isStructured: true},
    {
      names: [
        '{http.Request,web.Request}.nextUrl.searchParams',
        'next.Props.searchParams',
        'http.Request.query()',
        '*.{queryStringParameters,multiValueQueryStringParameters}',
        'next/navigation.useSearchParams()',
      ],
      origin: FROM.query,
    },
    {
      names: [
        '{http.Request,~req}.{body,payload,rawBody}',
        '~request.{payload}',
        '{web.Request,http.Request}.{json,text,formData}()',
      ],
      origin: FROM.body,
      isStructured: true,
    },
    {
      names: [
        '{http.Request,~req}.{params,param()}',
        '{http.Context,~ctx,next.Props,web.Event}.params',
        '~event.pathParameters',
        'http.routeParameters',
      ],
      origin: FROM.route,
    },
    {
      names: [
        '{http.Request,web.Request,http.Context}.{headers,header,get(),header(),hostname,host}',
        'next/headers.headers()',
      ],
      origin: FROM.header,
      harmlessFor: ['redirect', 'log'],
    },
    {
      names: ['{http.Request,web.Request,http.Context,~req}.cookies', 'http.Request.state', 'next/headers.cookies()'],
      origin: FROM.cookie,
      isStructured: true,
    },
    {
      names: [
        '{http.Request,http.Context}.{url,originalUrl,path}',
        '~req.{url,originalUrl,_parsedUrl}',
        'parseurl{,.original}()',
      ],
      origin: FROM.url,
      startsWith: '/',
      harmlessFor: ['log'],
    },
    {names: ['web.Request.{url,nextUrl}', '~request.url'], origin: FROM.url, harmlessFor: BY_REQUEST},
    {names: ['{http.Request,~req}.{files,file.originalname,file.buffer}'], origin: 'an uploaded file'},
    {
      names: ['{http.Request,~req}.{on,once}()', 'http.Request.[]', '{raw-body,co-body{,.json,.form}}()'],
      origin: FROM.body,
    },
    {annotations: ['@nestjs/common.Query'], origin: FROM.query, isStructured: true},
    {
      annotations: ['@nestjs/common.Body', '@nestjs/{graphql.Args,websockets.MessageBody}'],
      origin: FROM.body,
      isStructured: true,
    },
    {annotations: ['@nestjs/common.Param'], origin: FROM.route},
    {annotations: ['@nestjs/common.Headers'], origin: FROM.header},
    {
      names: ['~this.{path,url,query}'],
      ifFileMatches: /function\s*\*\s*\w*\s*\(next\)/,
      origin: FROM.url,
      harmlessFor: BY_REQUEST,
    },
    {names: ['next.argument'], origin: FROM.body},
    {names: ['web.Event.url'], origin: FROM.url},
  ],
  sinks: [
    {
      calls: ['{http.Response,~res,~response,~reply}.send', 'hapi.Toolkit.response', 'http.Context.html'],
      unless: [IS_FASTIFY],
      form: 'response',
      weakness: 'xss',
    },
    // Fastify sends text as plain text, unless it is told otherwise.
    {calls: ['{http.Response,~reply}.send'], when: [IS_FASTIFY], form: 'response', text: /</, weakness: 'xss'},
    // Without a content type, a browser takes neither JSON nor a stream of events for a page.
    {
      calls: ['{http.Response,~res,~response}.{write,end}'],
      unless: [{at: 0, source: /^JSON\.stringify\(/}],
      form: 'response',
      text: /^(?!(data|event): )/,
      weakness: 'xss',
    },
    {sets: ['{}.destination'], when: [{scope: /\bredirect\s*:\s*\{/}], weakness: 'redirect'},
    {sets: ['{http.Context,http.Response}.body'], form: 'response', text: /</, weakness: 'xss'},
    {
      calls: ['http.returned', '{Response,next/server.NextResponse}'],
      form: 'response',
      text: /<[a-z!]/i,
      weakness: 'xss',
    },
    {
      calls: ['{http.Response,http.Context,hapi.Toolkit,~res,~response,~reply,~ctx}.{redirect,location}'],
      at: [1, 0],
      weakness: 'redirect',
    },
    {calls: ['{http.Response,~res,~reply}.redirect'], when: [{at: 1, value: /^3\d\d$/}], weakness: 'redirect'},
    {
      calls: [
        'next/navigation.{redirect,permanentRedirect}',
        '{@remix-run/node,react-router}.redirect',
        '{Response,next/server.NextResponse}.redirect',
      ],
      weakness: 'redirect',
    },
    {
      calls: ['http.Response.{setHeader,set,header}'],
      when: [{at: 0, value: /^location$/i}],
      at: 1,
      weakness: 'redirect',
    },
    {calls: ['http.Response.{writeHead,set}'], at: ['Location', 'location'], weakness: 'redirect'},
    {calls: ['{http.Response,~res,~response}.{sendFile,sendfile,download}'], unless: [{at: 'root'}], weakness: 'path'},
    {calls: ['{http.Response,~res}.render'], needsSource: true, weakness: 'path'},
    {sets: ['{http.Request,http.Context,req}.session.[]'], weakness: 'session'},
    {calls: ['{http.Response,~res}.cookie', 'http.Context.cookies.set'], at: 1, weakness: 'random'},
  ],
  protections: [
    {
      calls: ['{http.Response,http.Context,~res,~reply}.{setHeader,set,header}'],
      when: [{at: 0, value: /^content-type$/i}, isNotHtml(1)],
      for: ['xss'],
    },
    {
      calls: ['{http.Response,~res}.{writeHead,set}'],
      when: [isNotHtml(['Content-Type', 'content-type', 'Content-type'])],
      for: ['xss'],
    },
    {calls: ['{http.Response,~res,~reply}.{type,contentType}'], when: [isNotHtml(0)], for: ['xss']},
    {sets: ['http.Context.type'], when: [isNotHtml('$VALUE')], for: ['xss']},
  ],
}
