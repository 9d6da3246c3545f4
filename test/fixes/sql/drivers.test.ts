import {needsPrograms} from '../../support/programs.ts'
import {GO_CASES, goProgram} from './go.ts'
import {JAVA_CASES, javaProgram} from './java.ts'
import {BUILT_IN_CASES, builtInProgram, JAVASCRIPT_CASES, javascriptProgram} from './javascript.ts'
import {itKeepsAnswers} from './programs.ts'
import {PYTHON_CASES, pythonProgram} from './python.ts'
import {serverOf} from './servers.ts'

describe('a program whose SQL is given parameters', function () {
  this.timeout(400_000)
  const [postgres, mysql] = [serverOf('postgres'), serverOf('mysql')]
  const urls = () => ({
    POSTGRES: `postgres://test@127.0.0.1:${postgres.port}/postgres`,
    POSTGRES_PORT: String(postgres.port),
    MYSQL: `mysql://root@127.0.0.1:${mysql.port}/test`,
    MYSQL_PORT: String(mysql.port),
  })

  describe('in JavaScript', () => itKeepsAnswers(JAVASCRIPT_CASES, (test) => javascriptProgram(test, urls())))
  describe('with node:sqlite', () => itKeepsAnswers(BUILT_IN_CASES, builtInProgram))
  describe('in Python', () => itKeepsAnswers(PYTHON_CASES, (test) => pythonProgram(test, urls())))
  describe('in Java', () => {
    needsPrograms('java', 'javac')
    itKeepsAnswers(JAVA_CASES, (test) => javaProgram(test, urls()))
  })
  describe('in Go', () => {
    needsPrograms('go', 'gofmt')
    itKeepsAnswers(GO_CASES, (test) => goProgram(test, urls()))
  })
})
