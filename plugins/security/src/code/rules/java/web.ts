import type {Check, CodeRule} from '../../rule.ts'
import {WEAKNESSES} from '../weaknesses.ts'

const language = 'java'
/** Where a token in a header signs users in, another site has no cookie to ride on. */
const KEEPS_NO_SESSION: Check = {scope: /\bSTATELESS\b|\.oauth2ResourceServer\(|NoOpServerSecurityContextRepository/}

export const JAVA_WEB: readonly CodeRule[] = [
  {
    id: 'java-xss',
    language,
    ...WEAKNESSES.xss,
    help: "Escape the value with HtmlUtils.htmlEscape or OWASP's Encode.forHtml, or render a template.",
    unsafe: 'response.getWriter().println("<h1>" + request.getParameter("name") + "</h1>");',
    safe: 'response.getWriter().println("<h1>" + Encode.forHtml(request.getParameter("name")) + "</h1>");',
  },
  {
    id: 'java-ssrf',
    language,
    ...WEAKNESSES.ssrf,
    help: 'Keep the scheme and the host constant, or check the host of the parsed URI against a list.',
    unsafe: 'new URL(request.getParameter("url")).openStream();',
    safe: 'new URL("https://api.example.com/items?id=" + request.getParameter("id")).openStream();',
  },
  {
    id: 'java-open-redirect',
    language,
    ...WEAKNESSES.redirect,
    help: 'Redirect to a path chosen from a list, or check the host of the parsed URI.',
    unsafe: 'response.sendRedirect(request.getParameter("next"));',
    safe: 'response.sendRedirect("/home");',
  },
  {
    id: 'java-view-injection',
    language,
    title: 'Request data chooses a view or a page to forward to',
    description:
      "A visitor can reach what is under WEB-INF or behind a filter. Thymeleaf also evaluates expressions in a view's name.",
    cwe: 'CWE-552',
    severity: 'medium',
    flow: {weakness: 'path', remote: 'medium'},
    help: 'Choose the view from a list of your own.',
    unsafe: 'request.getRequestDispatcher(request.getParameter("page")).forward(request, response);',
    safe: 'request.getRequestDispatcher("/home.jsp").forward(request, response);',
  },
  {
    id: 'java-untrusted-session',
    language,
    ...WEAKNESSES.session,
    help: 'Check the value, or turn it into a number or an enum, before it is stored.',
    unsafe: 'request.getSession().setAttribute("role", request.getParameter("role"));',
    safe: 'request.getSession().setAttribute("page", Integer.parseInt(request.getParameter("page")));',
  },
  {
    id: 'java-insecure-cookie',
    language,
    ...WEAKNESSES.cookie,
    help: 'Call setSecure(true) and setHttpOnly(true).',
    unsafe: 'cookie.setSecure(false);',
    safe: 'cookie.setSecure(true);',
    match: [
      {
        calls: ['*.{setSecure,setHttpOnly,setUseSecureCookie,setUseHttpOnlyCookie}'],
        when: [
          {at: 0, value: /^false$/},
          {at: '$RECEIVER', name: /cookie/i},
        ],
      },
      {
        calls: ['*.{secure,httpOnly}'],
        when: [
          {at: 0, value: /^false$/},
          {at: '$RECEIVER', source: /cookie/i},
        ],
      },
      // Both flags are off until they are set.
      {
        calls: ['*.addCookie'],
        when: [{at: 0, name: /\bCookie\(\)$/}, {scope: /new [\w.]*Cookie\(\s*[^,]*(session|token|auth|jwt)/i}],
        unless: [{scope: /\.set(Secure|HttpOnly)\(|\.setMaxAge\(0\)/}],
      },
    ],
  },
  {
    id: 'java-csrf-off',
    language,
    ...WEAKNESSES.csrf,
    help: 'Leave it on, and exempt only the routes that take no cookie with ignoringRequestMatchers.',
    unsafe: 'http.csrf(csrf -> csrf.disable());',
    safe: 'http.csrf(csrf -> csrf.ignoringRequestMatchers("/hooks/**"));',
    match: [
      {calls: ['*.csrf().disable'], unless: [KEEPS_NO_SESSION]},
      {calls: ['*.csrf'], when: [{at: 0, source: /(::disable|\.disable\(\)[\s;}]*)$/}], unless: [KEEPS_NO_SESSION]},
    ],
  },
  {
    id: 'java-debug-on',
    language,
    ...WEAKNESSES.debug,
    description: 'Spring Security then logs every request with its headers and cookies.',
    help: 'Turn it on only in a profile for development.',
    unsafe: '@EnableWebSecurity(debug = true)\nclass Security {}',
    safe: '@EnableWebSecurity\nclass Security {}',
    match: [
      {
        prefilter: [/@EnableWebSecurity\(/],
        node: {kind: 'annotation', regex: String.raw`^@EnableWebSecurity\(\s*debug\s*=\s*true`},
      },
      {
        calls: ['*.debug'],
        when: [
          {at: 0, value: /^true$/},
          {at: '$RECEIVER', name: /WebSecurity\(\)$|^~web$/},
        ],
      },
    ],
  },
  {
    id: 'java-autoescape-off',
    language,
    ...WEAKNESSES.autoescape,
    help: 'Leave escaping on, and mark single values as raw where they are known to be safe.',
    unsafe: 'new PebbleEngine.Builder().autoEscaping(false).build();',
    safe: 'new PebbleEngine.Builder().autoEscaping(true).build();',
    match: [
      {
        calls: ['*.{autoEscaping,escapeHTML,setEscapeModelStrings}'],
        when: [{at: 0, value: /^false$/}],
        fix: {at: 0, find: /^false$/, put: 'true'},
      },
      {calls: ['*.setAutoEscapingPolicy'], when: [{at: 0, source: /\bDISABLE_AUTO_ESCAPING/}]},
      {calls: ['*.with'], when: [{at: 0, name: /EscapingStrategy\.NOOP$/}]},
    ],
  },
]
