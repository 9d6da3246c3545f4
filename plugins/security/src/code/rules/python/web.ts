import type {Check, CodeRule, SyntaxMatcher} from '../../rule.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'python'
const isOff = (at: string): Check => ({at, value: /^False$/})
const SETS_COOKIE = ['*.{set_cookie,set_signed_cookie}']
/** Settings that hold on a developer's machine or in tests only. */
const FOR_DEVELOPMENT: Check = {condition: /debug|dev|test|local|env/i}

const turnedOff = (...settings: string[]): SyntaxMatcher[] =>
  settings.map((setting) => ({setting, when: [isOff('$VALUE')], unless: [FOR_DEVELOPMENT]}))

export const PYTHON_WEB: readonly CodeRule[] = [
  {
    id: 'py-session-trust',
    language,
    ...WEAKNESSES.session,
    help: 'Check the value before it is stored, or store what the server looked up with it.',
    unsafe: 'request.session["role"] = request.POST["role"]',
    safe: 'request.session["page"] = int(request.POST["page"])',
  },
  {
    id: 'py-log-injection',
    language,
    ...WEAKNESSES.log,
    help: 'Log the value with %r or !r, which escape line breaks.',
    unsafe: `logging.warning(f"Failed login for {request.form['user']}")`,
    safe: 'logging.warning("Failed login for %r", request.form["user"])',
  },
  {
    id: 'py-insecure-cookie',
    language,
    ...WEAKNESSES.cookie,
    help: 'Pass secure=True and httponly=True.',
    unsafe: 'response.set_cookie("sid", value, httponly=True, secure=False)',
    safe: 'response.set_cookie("sid", value, httponly=True, secure=True)',
    match: [
      {calls: SETS_COOKIE, when: [isOff('secure')]},
      {calls: SETS_COOKIE, when: [isOff('httponly')], unless: [{at: [0, 'key'], value: /[cx]srf/i}]},
      // Both flags are off unless they are asked for.
      {
        calls: SETS_COOKIE,
        when: [{at: [0, 'key'], value: /sess|sid|auth|token|jwt/i}],
        unless: [{at: ['secure', 5]}, {at: '*', source: /^\*/}, {at: [0, 'key'], value: /[cx]srf/i}],
      },
      ...turnedOff(
        'SESSION_COOKIE_SECURE',
        'SESSION_COOKIE_HTTPONLY',
        'CSRF_COOKIE_SECURE',
        'REMEMBER_COOKIE_SECURE',
        'JWT_COOKIE_SECURE',
      ),
    ],
  },
  {
    id: 'py-csrf-off',
    language,
    ...WEAKNESSES.csrf,
    help: 'Leave the protection on, and exempt only the views that take a token in a header or check a signature.',
    unsafe: 'app.config["WTF_CSRF_ENABLED"] = False',
    safe: 'app.config["WTF_CSRF_ENABLED"] = True',
    match: [
      ...turnedOff('WTF_CSRF_ENABLED', 'WTF_CSRF_CHECK_DEFAULT', 'JWT_COOKIE_CSRF_PROTECT', 'xsrf_cookies'),
      // Webhooks and APIs are exempted as a matter of course.
      {calls: ['*.csrf_exempt', '*.csrf.exempt', '*.CSRFProtect().exempt'], raise: [{to: 'low', when: {at: '$MATCH'}}]},
      {
        setting: 'MIDDLEWARE',
        when: [{at: '$VALUE', source: /^[[(][^]*^[^#\n]*\.SessionMiddleware/m}],
        unless: [{at: '$VALUE', source: /^[^#\n]*csrf/im}],
      },
    ],
  },
  {
    id: 'py-debug-setting',
    language,
    ...WEAKNESSES.debug,
    help: 'Read the setting from the environment, and have it off unless that says otherwise.',
    unsafe: 'ALLOWED_HOSTS = ["*"]\nDEBUG = True',
    safe: 'ALLOWED_HOSTS = ["*"]\nDEBUG = os.environ.get("DEBUG") == "1"',
    match: [
      {
        prefilter: [/^(ALLOWED_HOSTS|INSTALLED_APPS)\b|\bconfig(\[["']|\.update\()DEBUG/m],
        setting: 'DEBUG',
        when: [{at: '$VALUE', source: /^True$/}],
        unless: [FOR_DEVELOPMENT],
      },
      {
        setting: 'debug',
        when: [
          {at: '$VALUE', source: /^True$/},
          {at: '$TARGET', name: /^flask\.Flask\(\)$/},
        ],
        unless: [FOR_DEVELOPMENT],
      },
      {
        calls: ['{fastapi.FastAPI,starlette.applications.Starlette,tornado.web.Application,bottle.run}'],
        when: [{at: 'debug', source: /^True$/}],
        unless: [FOR_DEVELOPMENT],
      },
    ],
  },
]
