// Django, with REST framework and Channels.
import type {Check} from '../../../code/rule.ts'
import {FROM} from '../common.ts'
import type {Model} from '../model.ts'
import {htmlBody} from './requests.ts'

const HTTP = '{django.http.,django.http.response.,django.shortcuts.,}'
const VIEWS =
  '{View,TemplateView,RedirectView,ListView,DetailView,FormView,CreateView,UpdateView,DeleteView,APIView,GenericAPIView,ListAPIView,RetrieveAPIView,ListCreateAPIView,ViewSet,GenericViewSet,ModelViewSet,ReadOnlyModelViewSet}'
const HANDLER = {parameters: ['http.Request'], rest: 'http.route'}
/** A part of the route is text, and not a number, a slug or a UUID. */
const TAKES_TEXT: Check = {at: 0, value: /(?<!\?P)<(str:|path:)?\w+>|\((\?P<\w+>)?(\.|\[\^|\\S)/}

export const DJANGO: Model = {
  language: 'python',
  types: {
    'http.Request': ['django.http{,.request}.HttpRequest()', 'rest_framework.request.Request()'],
  },
  entries: [
    {passedTo: ['django.urls.{path,re_path}', 'django.conf.urls.url'], when: [TAKES_TEXT], ...HANDLER},
    {
      classExtends: /^(django|rest_framework)\..*View(Set)?$/,
      named: /^(get|post|put|patch|delete|list|create|retrieve|update|partial_update|destroy)$/,
      ...HANDLER,
    },
    {decoratedBy: ['rest_framework.decorators.action'], ...HANDLER},
    // With no list of URLs at hand, a view is told by its looks, and a number by its name.
    {
      signature: /^request,(?!.*\b(pk|\w*id|year|month|day|page)\b)/,
      named: /^[a-z]/,
      path: /(^|\/)(\w*views?|app|api)(\.py$|\/[^/]+$)/,
      ifFileMatches: /^(?![^]*\burlpatterns\b)[^]*\bfrom (django|rest_framework)\b/,
      unlessListedIn: 'urls',
      ...HANDLER,
    },
    {decoratedBy: ['rest_framework.decorators.api_view'], parameters: HANDLER.parameters},
    {classExtends: /^channels\..*Consumer$/, named: /^receive(_json)?$/, rest: 'channels.message'},
  ],
  sources: [
    {names: [`*.${VIEWS}().kwargs`], origin: FROM.route},
    {names: ['*.{cleaned_data,validated_data}'], origin: 'a field of a submitted form'},
    {names: ['channels.message'], origin: FROM.message, isStructured: true},
  ],
  sinks: [
    ...htmlBody([`${HTTP}HttpResponse{,BadRequest,NotFound,Forbidden,ServerError,Gone}`], 1),
    {calls: ['*.{mark_safe,SafeString}', 'django.utils.html.format_html'], weakness: 'xss'},
    {
      calls: ['django.shortcuts.redirect', '*.HttpResponse{,Permanent}Redirect'],
      at: [0, 'to', 'redirect_to'],
      form: 'string',
      weakness: 'redirect',
    },
  ],
  sanitisers: [
    {
      calls: [
        'django.utils.html.{escape,conditional_escape,escapejs,format_html_join,json_script}',
        'django.template.defaultfilters.{escape,force_escape}',
      ],
      for: ['xss'],
    },
  ],
  guards: [
    {
      calls: ['django.core.validators.validate_{slug,ipv4_address,ipv6_address,ipv46_address,integer}'],
      for: 'all',
      if: 'returns',
    },
  ],
  passes: [
    {
      as: 'lookup',
      calls: [
        'django.urls.reverse{,_lazy}',
        'django.shortcuts.render',
        'django.template.loader.{render_to_string,get_template}',
        '*.{JsonResponse,TemplateResponse}',
        'rest_framework.response.Response',
        // What has a valid signature was written by the server.
        'django.core.signing.loads',
      ],
      methods: ['unsign'],
    },
    {
      as: 'same',
      calls: ['django.utils.encoding.{force,smart}_{str,text,bytes}', 'django.utils.translation.gettext{,_lazy}'],
    },
  ],
}
