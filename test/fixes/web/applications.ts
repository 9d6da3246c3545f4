// Small applications with a route for each form. Routes under /page show `q`, those under /go redirect to it, and those
// under /cookie set one. Each program asks itself for the URLs in urls.txt, as site.test, and follows no redirect.
const code = String.raw

const EXPRESS = {
  'views.js': code`exports.card = function (title, inner) {
  return '<div title="' + title + '">' + inner + '</div>'
}
exports.item = (text) => ${'`<li>${text}</li>`'}
exports.banner = () => '<h1>Shop &amp; more</h1>'
`,
  'app.js': code`const express = require('express')
const session = require('express-session')
const cookieSession = require('cookie-session')
const { card, item, banner } = require('./views')

const app = express()
const reply = (res, page) => res.send(page)
app.get('/page/sum', (req, res) => res.send(banner() + '<p>' + req.query.q + ' ' + req.query.q.length + '</p>'))
app.get('/page/bare', (req, res) => res.send(req.query.q))
app.get('/page/attribute', (req, res) => {
  const { q } = req.query
  res.send(${"`<input value='${q}'><a href=\"/find?q=${q}\">${q.trim() || '<i>none</i>'}</a>`"})
})
app.get('/page/appended', (req, res) => {
  let html = '<ul>'
  for (const word of [req.query.q, 'b']) html += '<li>' + word + '</li>'
  res.send(html + '</ul>')
})
app.get('/page/mapped', (req, res) => res.send('<ul>' + [req.query.q].map((each) => '<li>' + each).join('') + '</ul>'))
app.get('/page/imported', (req, res) => res.send('<ul>' + item(req.query.q) + '</ul>'))
app.get('/page/nested', (req, res) => res.send(card(req.query.q, '<b>' + req.query.q + '</b>')))
app.get('/page/passed', (req, res) => reply(res, '<p>' + req.query.q + '</p>'))
app.get('/page/half', (req, res) => res.send('<p>' + encodeURIComponent(req.query.q) + '<br>' + req.query.q))
app.get('/page/replaced', (req, res) => res.send('<p>NAME</p>'.replace('NAME', req.query.q)))
app.get('/page/written', (req, res) => {
  res.type('html').write('<p title="')
  res.write(req.query.q)
  res.end('">a</p>')
})
app.get('/go/plain', (req, res) => res.redirect(req.query.q))
app.get('/go/status', (req, res) => res.redirect(303, req.query.q || '/home'))
app.get('/go/header', (req, res) => res.writeHead(302, { Location: req.query.q }).end())
app.get('/cookie/absent', (req, res) => res.cookie('sid', 'a').end())
app.get('/cookie/off', (req, res) => res.cookie('sid', 'a', { httpOnly: false, secure: false }).end())
app.get('/cookie/csrf', (req, res) => res.cookie('XSRF-TOKEN', 'a', { httpOnly: false, secure: false }).end())

const signIn = (req, res) => res.end(String((req.session.user = 1)))
const secret = String(process.pid)
app.set('trust proxy', true)
app.get('/session/off', session({ secret, resave: false, saveUninitialized: false, cookie: { secure: false } }), signIn)
app.get('/session/absent', session({ secret, resave: false, saveUninitialized: false }), signIn)
app.get('/session/client', cookieSession({ secret, secure: false }), signIn)
app.use((error, req, res, next) => res.status(500).end())
module.exports = app
`,
  'test/main.js': code`const server = require('../app').listen(0, '127.0.0.1', async () => {
  const answers = []
  for (const path of require('fs').readFileSync('urls.txt', 'utf8').split('\n')) {
    const headers = {host: 'site.test', 'x-forwarded-proto': path.endsWith('=tls') ? 'https' : 'http'}
    const response = await new Promise((resolve) => require('http').get({host: '127.0.0.1', port: server.address().port, path, headers}, resolve))
    answers.push([(await response.toArray()).join(''), response.headers.location ?? '', response.headers['set-cookie']?.[0] ?? ''])
  }
  process.stdout.write(JSON.stringify(answers), () => process.exit())
})
`,
}

const PYTHON_CLIENT = code`
answers = []
for url in open("urls.txt").read().split("\n"):
    try:
        answers.append(ask(url))
    except Exception:
        answers.append(["", "", ""])
print(json.dumps(answers))
`

const FLASK = {
  'parts.py': 'def row(label, amount):\n    return "<tr><td>{}</td><td>{:.2f}</td></tr>".format(label, amount)\n',
  'app.py': code`from flask import Flask, make_response, redirect, request

from parts import row

app = Flask(__name__)


@app.route("/page/format")
def formatted():
    q = request.args.get("q")
    return f'<p title="{q}">{q} {len(q):d}</p>', 200


@app.route("/page/sum")
def added():
    page = "<p>" + request.args["q"]
    page += "</p><p>%s %s</p>" % (request.args["q"], request.args.get("absent"))
    return make_response(page)


@app.route("/page/imported")
def imported():
    return "<table>" + row(request.args["q"], 1) + "</table>"


@app.route("/page/listed")
def listed():
    items = [f"<li>{each}</li>" for each in request.args.getlist("q")]
    return "<ul>" + "".join(items) + "</ul>"


@app.route("/go/plain")
def go():
    return redirect(request.args.get("q", "/home"))


@app.route("/cookie/absent")
def cookie():
    response = make_response("a")
    response.set_cookie(
        "session_id",
        "a",
    )
    return response


@app.route("/cookie/csrf")
def csrf():
    response = make_response("a")
    response.set_cookie("csrf_token", "a", secure=False, httponly=False)
    return response
`,
  'test_main.py': code`import json
from app import app
app.testing = True
def ask(url):
    response = app.test_client().get(url, base_url="http://site.test")
    return [response.text, response.headers.get("Location", ""), response.headers.get("Set-Cookie", "")]
${PYTHON_CLIENT}`,
}

const DJANGO = {
  'urls.py': code`from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect
from django.urls import path
from django.utils.safestring import mark_safe


def added(request):
    return HttpResponse('<p>' + request.GET['q'] + '</p>')


def marked(request):
    return HttpResponse(mark_safe('<b class="%(q)s">%(q)s</b>' % {'q': request.GET.get('q')}))


def go(request):
    return redirect(request.GET.get('q') or '/home')


def go_by_class(request):
    target = request.GET['q']
    return HttpResponseRedirect(redirect_to=target)


def cookie(request):
    response = HttpResponse('a')
    response.set_cookie('auth', 'a', secure=False)
    return response


urlpatterns = [
    path('page/sum', added),
    path('page/marked', marked),
    path('go/plain', go),
    path('go/class', go_by_class),
    path('cookie/off', cookie),
]
`,
  'test_main.py': code`import json, django
from django.conf import settings
from django.test import Client
settings.configure(ROOT_URLCONF="urls", ALLOWED_HOSTS=["site.test"], LOGGING_CONFIG=None)
django.setup()
def ask(url):
    response = Client().get(url, HTTP_HOST="site.test")
    return [response.content.decode(), response.get("Location", ""), response.cookies.output()]
${PYTHON_CLIENT}`,
}

const SERVLET = {
  'App.java': code`import jakarta.servlet.http.*;
import java.io.*;

public class App {
    private static String item(Object label) {
        return String.format("<li>%s</li>", label);
    }

    public void route(String path, HttpServletRequest request, HttpServletResponse response) throws IOException {
        String q = request.getParameter("q");
        PrintWriter out = response.getWriter();
        int count = 2;
        switch (path) {
            case "/page/sum" -> out.println("<p title='" + q + "'>" + count + request.getParameter("absent") + "</p>");
            case "/page/bare" -> out.write(q.toCharArray());
            case "/page/printf" -> out.printf("<p>%d %s</p>%n", count, q);
            case "/page/built" -> {
                StringBuilder page = new StringBuilder("<ul>");
                page.append("<li>").append(q).append("</li>");
                page.append(item(q));
                out.print(page.toString());
            }
            case "/go/plain" -> response.sendRedirect(q);
            case "/go/header" -> response.setHeader("Location", q);
            default -> {}
        }
    }

    public void cookies(String path, HttpServletResponse response) {
        if (path.equals("/cookie/absent")) {
            Cookie cookie = new Cookie("session", "a");
            response.addCookie(cookie);
        } else if (path.equals("/cookie/inline")) {
            response.addCookie(new Cookie("token", "a"));
        } else if (path.equals("/cookie/csrf")) {
            response.addCookie(new Cookie("csrf_token", "a"));
        }
    }
}
`,
  'test/Main.java': code`import jakarta.servlet.http.*;
import java.io.*;
import java.lang.reflect.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.*;

public class Main {
  static <T> T fake(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  static String quoted(String text) {
    return text.chars().mapToObj(c -> String.format("\\" + "u%04x", c)).collect(Collectors.joining("", "\"", "\""));
  }

  public static void main(String[] unused) throws IOException {
    List<String> answers = new ArrayList<>();
    for (String url : Files.readAllLines(Path.of("urls.txt"))) {
      String[] parts = url.split("\\?q=");
      Map<Object, String> given = Map.of("Host", "site.test", "q", java.net.URLDecoder.decode(parts[1], "UTF-8"));
      StringWriter body = new StringWriter();
      String[] headers = {"", ""};
      HttpServletResponse response = fake(HttpServletResponse.class, (self, method, args) -> {
        if (args == null) return new PrintWriter(body);
        if (args[0] instanceof Cookie c) headers[1] = "a" + (c.getSecure() ? "; Secure" : "") + (c.isHttpOnly() ? "; HttpOnly" : "");
        else headers[0] = (String) args[args.length - 1];
        return null;
      });
      new App().route(parts[0], fake(HttpServletRequest.class, (self, method, args) -> given.get(args[0])), response);
      new App().cookies(parts[0], response);
      answers.add(List.of(quoted(body.toString()), quoted(headers[0]), quoted(headers[1])).toString());
    }
    System.out.println(answers);
  }
}
`,
}

const GO = {
  'go.mod': 'module app\n\ngo 1.22\n',
  'app.go': code`package main

import (
	"fmt"
	"html/template"
	"net/http"
	"strings"
)

func item(label any) string {
	return fmt.Sprintf("<li>%v</li>", label)
}

func routes(mux *http.ServeMux) {
	mux.HandleFunc("/page/printf", func(w http.ResponseWriter, r *http.Request) {
		q := r.URL.Query().Get("q")
		fmt.Fprintf(w, "<p title=%q>%s %d</p>", q, []byte(q), len(q))
	})
	mux.HandleFunc("/page/sum", func(w http.ResponseWriter, r *http.Request) {
		w.Write([]byte("<p>" + r.FormValue("q") + "</p>"))
	})
	mux.HandleFunc("/page/built", func(w http.ResponseWriter, r *http.Request) {
		var page strings.Builder
		page.WriteString("<ul><li>")
		page.WriteString(r.FormValue("q"))
		page.WriteString(item(r.FormValue("q")))
		fmt.Fprint(w, page.String())
	})
	mux.HandleFunc("/page/marked", func(w http.ResponseWriter, r *http.Request) {
		template.Must(template.New("").Parse("<p>{{.}}</p>")).Execute(w, template.HTML("<b>"+r.FormValue("q")+"</b>"))
	})
	mux.HandleFunc("/go/plain", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("q"), http.StatusFound)
	})
	mux.HandleFunc("/go/header", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Location", r.FormValue("q"))
	})
	mux.HandleFunc("/cookie/inline", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "a"})
	})
	mux.HandleFunc("/cookie/absent", func(w http.ResponseWriter, r *http.Request) {
		cookie := http.Cookie{
			Name:  "session",
			Value: "a",
		}
		http.SetCookie(w, &cookie)
	})
	mux.HandleFunc("/cookie/off", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{
			Name:   "token", // Signs in.
			Value:  "a",
			Secure: false,
		})
	})
}
`,
  'main.go': code`package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
)

func main() {
	mux := http.NewServeMux()
	routes(mux)
	urls, _ := os.ReadFile("urls.txt")
	var answers [][]string
	for _, url := range strings.Split(string(urls), "\n") {
		w := httptest.NewRecorder()
		mux.ServeHTTP(w, httptest.NewRequest("GET", "http://site.test"+url, nil))
		answers = append(answers, []string{w.Body.String(), w.Header().Get("Location"), w.Header().Get("Set-Cookie")})
	}
	json.NewEncoder(os.Stdout).Encode(answers)
}
`,
}

export const APPLICATIONS = [
  {name: 'Express', files: EXPRESS, programs: ['node'], command: 'node test/main.js'},
  {name: 'Flask', files: FLASK, programs: ['python3'], command: 'python3 test_main.py'},
  {name: 'Django', files: DJANGO, programs: ['python3'], command: 'python3 test_main.py'},
  {
    name: 'a servlet',
    files: SERVLET,
    programs: ['javac'],
    command: 'javac -J-XX:TieredStopAtLevel=1 -d . App.java test/Main.java; java Main',
  },
  {
    name: 'net/http',
    files: GO,
    programs: ['go', 'gofmt'],
    command: 'gofmt -d . >&2; test -z "$(gofmt -l .)"; go run .',
  },
]
