// Flask, with Quart, Werkzeug, WTForms and the extensions for REST and Socket.IO.
import {FROM, isNotHtml} from '../common.ts'
import type {Model} from '../model.ts'
import {htmlBody} from './requests.ts'

const FLASK_NAME = '{flask.,quart.,}'
const VERBS = '{get,post,put,patch,delete}'
const VERB = /^(get|post|put|patch|delete|dispatch_request)$/
const VIEW = {rest: 'http.route', returns: 'flask.returned'}
const RETURNED = {calls: [VIEW.returns], form: 'string', weakness: 'xss'} as const
const IS_DATA = {at: 0, name: /(dict|dump|json|serialize|[rR]esponse)\(\)$/}
/** What a library makes of the data may well be a response, or JSON. The standard library's text functions give text. */
const IS_MADE_ELSEWHERE = {
  at: 0,
  name: /^(?!(http|flask\.(request|json)|request|str|bytes|json|base64|urllib|re|html|markdown|string|textwrap)\b)\w.*\(\)$/,
}
const WRAPS_A_VIEW = {scope: /\breturn \w+\(\*args, \*\*kwargs\)/}

export const FLASK: Model = {
  language: 'python',
  types: {
    'http.Request': ['{flask,flask.globals,quart}.request', '{flask,werkzeug,werkzeug.wrappers}.Request()'],
  },
  entries: [
    {decoratedBy: ['*.route', `~{bp,blueprint}.${VERBS}`], ...VIEW},
    {decoratedBy: [`*.${VERBS}`], ifFileMatches: /^[ \t]*(from|import) (flask|quart)\b/m, ...VIEW},
    {decoratedBy: ['*.{errorhandler,app_errorhandler,before_request}'], returns: VIEW.returns},
    {passedTo: ['*.add_url_rule'], ...VIEW},
    {classExtends: /^(flask|quart)\.views\./, named: VERB, ...VIEW},
    {classExtends: /^flask_rest\w+\.Resource$/, named: VERB, rest: VIEW.rest},
    {decoratedBy: ['~{socketio,sio}.{on,event}'], rest: 'socketio.message'},
  ],
  sources: [
    {names: ['socketio.message'], origin: FROM.message, isStructured: true},
    {names: ['*.RequestParser().parse_args()'], origin: FROM.parameter},
    {
      names: ['wtforms{,.fields}.{String,TextArea,Password,Hidden,Search,URL,Email}Field().data'],
      origin: 'a field of a submitted form',
    },
  ],
  sinks: [
    {...RETURNED, text: /[^]/, unless: [isNotHtml('Content-Type'), IS_DATA]},
    {...RETURNED, unless: [isNotHtml('Content-Type'), IS_DATA, IS_MADE_ELSEWHERE, WRAPS_A_VIEW]},
    ...htmlBody(['*.make_response', '{flask,quart,werkzeug,werkzeug.wrappers}.Response'], 3),
    {calls: [`${FLASK_NAME}{render,stream}_template_string`], at: [0, 'source'], weakness: 'template'},
    {calls: [`${FLASK_NAME}redirect`, 'werkzeug.utils.redirect'], at: [0, 'location'], weakness: 'redirect'},
    {
      calls: [`${FLASK_NAME}send_file`, 'werkzeug.utils.send_file'],
      at: [0, 'path_or_file'],
      unless: [{at: 0, name: /IO\(\)$/}],
      weakness: 'path',
    },
    // It keeps the file's name inside the folder, whichever folder that is.
    {calls: [`${FLASK_NAME}send_from_directory`], at: [0, 'directory'], weakness: 'path'},
    {calls: ['*.save'], when: [{at: '$RECEIVER', name: /\.files\b/}], at: [0, 'dst'], weakness: 'path'},
  ],
  sanitisers: [{calls: ['flask.escape'], for: ['xss']}],
  passes: [
    {
      as: 'lookup',
      calls: [`${FLASK_NAME}{jsonify,render_template,stream_template,send_file,abort}`, 'flask.json.jsonify'],
    },
  ],
}
