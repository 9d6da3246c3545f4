// The DOM, jQuery and the raw-HTML ways out of React, Angular, Vue and Svelte.
import type {Model} from '../model.ts'

const LOCATION = '{location,document.location,top.location,parent.location}'
const ON_A_SERVER = ['ssrf', 'log', 'path', 'nosql'] as const
const JQUERY = '{$,jQuery,jquery,~$,~jQuery}'
const WRAPPED = '{jquery.Object,~$this,~$el,~$elem,~$element,~$target,~$input}'
const INSERTS = '{append,prepend,after,before,replaceWith,wrap}'
const LISTENS = ['addEventListener', '~window.addEventListener', 'jquery.Object.on']
const FOR_MESSAGES = {at: 0, value: /^message$/}
const ASKS_ORIGIN = {at: 1, source: /\borigin\s*[!=]=|[!=]=\s*\w+\.origin\b|\.(includes|has|indexOf)\((\w+\.)?origin\)/}
const OPTION = /\b_?(options|opts|config|settings)\.[\w.]+$/

export const BROWSER: Model = {
  language: 'javascript',
  types: {
    'browser.Message': ['browser.Message.originalEvent'],
    'browser.CheckedMessage': [],
    'jquery.Object': [
      `${JQUERY}()`,
      'jquery.Object.{find,parent,parents,closest,children,siblings,next,prev,clone,first,last,eq,empty,addClass,removeClass,css,append,prepend,html,show,hide,filter,appendTo,text,attr}()',
    ],
  },
  entries: [
    {passedTo: LISTENS, when: [FOR_MESSAGES], unless: [ASKS_ORIGIN], parameters: ['browser.Message']},
    {passedTo: LISTENS, when: [FOR_MESSAGES, ASKS_ORIGIN], parameters: ['browser.CheckedMessage']},
    {named: /^onmessage$/, signature: /^[\w%]+$/, parameters: ['browser.Message']},
  ],
  sources: [
    {
      names: [
        '*.getAttribute()',
        `${WRAPPED}.{attr,prop,text,val,data}()`,
        '~this.dataset',
        '*.{getElementById,querySelector}().value',
        '*.{textContent,innerText}',
      ],
      origin: 'text in the page',
      strength: 'local',
      only: ['xss'],
    },
    {names: [`${LOCATION}.{hash,search}`], origin: "the page's URL", harmlessFor: ON_A_SERVER},
    {
      names: [`${LOCATION}.{href,pathname,toString()}`, 'document.{URL,documentURI,baseURI}'],
      origin: "the page's URL",
      harmlessFor: ['redirect', ...ON_A_SERVER],
    },
    // In a plugin, most objects are jQuery's, whatever they are called.
    {
      names: ['*.{attr,text,val,data}()'],
      ifFileMatches: /\.fn[.[]/,
      origin: 'text in the page',
      strength: 'local',
      only: ['xss'],
    },
    {names: ['~window.name'], origin: "the window's name", harmlessFor: ON_A_SERVER},
    {
      names: ['browser.CheckedMessage.data'],
      origin: 'a message from a window whose origin is checked',
      strength: 'local',
      harmlessFor: ON_A_SERVER,
    },
    {names: ['document.referrer'], origin: "the page's referrer", harmlessFor: ON_A_SERVER},
    {names: ['browser.Message.data'], origin: 'a message from another window', harmlessFor: ON_A_SERVER},
    {
      names: [
        '*.{snapshot,$route}.{queryParams,queryParamMap,query,params,paramMap}',
        'react-router{,-dom}.use{Params,SearchParams}()',
        'react-router{,-dom}.useLocation().{search,hash}',
        'next/router.useRouter().query',
        '{vue-router.,}useRoute().{query,params,hash}',
        '@angular/router.ActivatedRoute().{queryParams,queryParamMap,params,paramMap,fragment}',
        '$page.{url,params}',
        '$app/state.page.{url,params}',
      ],
      origin: "the page's URL",
      harmlessFor: ON_A_SERVER,
    },
  ],
  sinks: [
    {calls: ['*.execCommand'], when: [{at: 0, value: /^inserthtml$/i}], at: 2, weakness: 'xss', rule: 'js-dom-html'},
    // jQuery takes a selector or HTML, and a plugin's option may be either.
    {
      calls: [JQUERY, '*.{appendTo,prependTo,insertAfter,insertBefore}', `${WRAPPED}.${INSERTS}`],
      when: [{at: 0, source: OPTION}],
      text: /^$/,
      form: 'string',
      isAtValue: true,
      weakness: 'xss',
      rule: 'js-dom-html',
    },
    {
      calls: [JQUERY],
      when: [{at: 0, source: /^(\w*(selector|container|appendTo)|target)$/i}, {file: /\.fn[.[]/}],
      text: /^$/,
      form: 'string',
      isAtValue: true,
      weakness: 'xss',
      rule: 'js-dom-html',
    },
    {
      calls: ['*.{setAttribute,attr}'],
      when: [{at: 0, value: /^(href|action|formaction)$/}],
      at: 1,
      needsSource: true,
      weakness: 'redirect',
      rule: 'js-page-redirect',
    },
    {sets: ['*.{innerHTML,outerHTML,srcdoc}'], weakness: 'xss', rule: 'js-dom-html'},
    {calls: ['*.insertAdjacentHTML'], at: 1, weakness: 'xss', rule: 'js-dom-html'},
    {
      calls: [
        '*.document.{write,writeln}',
        '*.{createContextualFragment,setHTMLUnsafe}',
        '*.bypassSecurityTrust{Html,Script}',
        '*.trustAsHtml',
        '*.{SafeString,htmlSafe,unsafeHTML}',
        `${JQUERY}.parseHTML`,
        '$html',
      ],
      at: '*',
      weakness: 'xss',
      rule: 'js-dom-html',
    },
    {calls: ['*.html'], form: 'string', isAtValue: true, weakness: 'xss', rule: 'js-dom-html'},
    {
      calls: [`${WRAPPED}.${INSERTS}`],
      form: 'string',
      isAtValue: true,
      needsSource: true,
      weakness: 'xss',
      rule: 'js-dom-html',
    },
    {
      calls: [JQUERY, '*.{append,prepend,after,before,replaceWith}'],
      text: /<[a-z]/i,
      form: 'string',
      isAtValue: true,
      weakness: 'xss',
      rule: 'js-dom-html',
    },
    {calls: [JQUERY], at: 'html', form: 'string', isAtValue: true, weakness: 'xss', rule: 'js-dom-html'},
    {
      calls: [JQUERY],
      text: /^$/,
      form: 'string',
      isAtValue: true,
      needsSource: true,
      weakness: 'xss',
      rule: 'js-dom-html',
    },
    {
      sets: ['*.__html'],
      unless: [{at: '$VALUE', source: /^JSON\.stringify\(/}],
      weakness: 'xss',
      rule: 'js-react-raw-html',
    },
    {sets: [`${LOCATION}.href`, 'location', 'document.location'], weakness: 'redirect', rule: 'js-page-redirect'},
    {calls: [`${LOCATION}.{assign,replace}`], weakness: 'redirect', rule: 'js-page-redirect'},
    {
      calls: ['open', 'next/{router,navigation}.useRouter().{push,replace}'],
      needsSource: true,
      weakness: 'redirect',
      rule: 'js-page-redirect',
    },
    {calls: ['importScripts'], weakness: 'redirect', rule: 'js-page-redirect'},
  ],
  sanitisers: [
    // With a value, these set it and give the element back.
    {calls: [`${WRAPPED}.{text,val}`], when: [{at: 0}], for: 'all'},
    {calls: [`${WRAPPED}.{attr,data,prop}`], when: [{at: 1}], for: 'all'},
    {calls: ['*.{text,val}'], when: [{at: 0}, {file: /\.fn[.[]/}], for: ['xss']},
    {calls: ['*.{attr,data}'], when: [{at: 1}], for: ['xss']},
    {calls: ['jquery.Object.html'], unless: [{at: 0}], for: ['xss']},
    {calls: ['*.createTextNode', `${JQUERY}.escapeSelector`, 'CSS.escape'], for: ['xss']},
  ],
}
