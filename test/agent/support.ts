import {join} from 'node:path'
import {pathToFileURL} from 'node:url'
import type {ApprovalReply, ApprovalRequest, Entry, OpenOptions, Session} from '@terminal221b/contracts'
import runs from '../../src/kit/src/private/run.ts'
import {readFileSync} from 'node:fs'
import {Project, ROOT} from '../support/cli.ts'
import {type ModelRequest, modelServer, type Reply, toolResults} from '../support/model-server.ts'

const PLUGINS = ['src/kit', 'plugins/chat', 'plugins/providers', 'plugins/patch', 'plugins/security']

/** The plugins' own contributions, loaded from source into this process. `extra` stands for a third party's tools. */
function extensionsWith(extra: Record<string, object>) {
  const declared = PLUGINS.flatMap((plugin) => {
    const {contributes} = JSON.parse(readFileSync(join(ROOT, plugin, 'package.json'), 'utf8')).terminal221b
    return Object.entries<Record<string, string>>(contributes).flatMap(([point, modules]) =>
      Object.entries(modules).map(([id, module]) => {
        const source = join(ROOT, plugin, module.replace('dist', 'src').replace(/js$/, 'ts'))
        return {point, id, plugin, bundled: true, url: pathToFileURL(source).href}
      }),
    )
  })
  const origin = (point: string, id?: string) =>
    declared.find((row) => row.point === point && row.id === (id ?? row.id))!
  return {
    origin,
    ids: (point: string) => [
      ...declared.filter((row) => row.point === point).map(({id}) => id),
      ...(point === 'tools' ? Object.keys(extra) : []),
    ],
    load: async (point: string, id?: string) =>
      (point === 'tools' && extra[id!]) || (await import(origin(point, id).url)).default,
    commandSchemas: () => [],
  }
}

const cleanUps: (() => unknown)[] = []

/** Call inside `describe`. */
export function closesSessions() {
  afterEach(async () => {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp()
  })
}

/** A project, a scripted model, and sessions on them that run in this process with the real gates. */
export async function desk(files: Record<string, string | Uint8Array>, ...replies: Reply[]) {
  const project = new Project(files)
  const server = await modelServer(...replies)
  Object.assign(project.env, server.env)
  cleanUps.push(server.close)
  const tools: Record<string, object> = {}
  const extensions = extensionsWith(tools)
  const request = {command: 'test', workspace: project.root, json: false, productVersion: '0', env: project.env}
  const {context} = await runs.start({...request, signal: new AbortController().signal, extensions})
  const asked: ApprovalRequest[] = []
  const entries: Entry[] = []

  /** `reply` answers each question. One that it leaves unanswered waits. */
  async function open(
    options: Partial<OpenOptions> = {},
    reply?: (question: ApprovalRequest) => ApprovalReply | undefined,
  ) {
    const session: Session = await (await extensions.load('agent')).open({command: 'chat', ...options}, context)
    cleanUps.push(() => session.close())
    session.subscribe((event) => {
      if (event.type === 'entry') entries.push(event.entry)
      const question = event.type === 'status' ? event.status.approval : undefined
      if (!question || asked.includes(question)) return
      asked.push(question)
      const answer = reply?.(question)
      if (answer) void session.answer(question.id, answer)
    })
    return session
  }

  const results = (index = -1) => toolResults(server.requests.at(index)!)
  return {project, server, context, tools, asked, entries, open, results}
}

export const allow = (): ApprovalReply => ({answer: 'once'})

export const calls = (...list: [string, (object | string)?][]) => ({
  calls: list.map(([name, input]) => ({name, input})),
})

export async function until(condition: () => unknown) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5))
}

/** What a provider would refuse: a call that the next message does not answer, or a result with no call. */
export function unpaired({body}: ModelRequest): string[] {
  const idsIn = (index: number, type: string, field: string): string[] =>
    (body.messages[index]?.content ?? []).filter((block) => block.type === type).map((block) => block[field])
  return body.messages.flatMap((_: unknown, index: number) => [
    ...idsIn(index, 'tool_use', 'id').filter((id) => !idsIn(index + 1, 'tool_result', 'tool_use_id').includes(id)),
    ...idsIn(index, 'tool_result', 'tool_use_id').filter((id) => !idsIn(index - 1, 'tool_use', 'id').includes(id)),
  ])
}
