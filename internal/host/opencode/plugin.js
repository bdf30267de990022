// Written by `harness apply`; change harness.yaml instead.
// This plugin relays OpenCode's events to harness's gate, and carries out the answers. It holds no policy.
import { execFile, spawnSync } from "node:child_process"
import { existsSync } from "node:fs"
import { isMainThread } from "node:worker_threads"

const wiring = @WIRING@

// `opencode run` exits as soon as its session is idle. There, the client is held up at a turn's last step to judge it.
const exitsWhenIdle = process.argv.includes("run")

const goesOn = (finish) => finish === "tool-calls" || finish === "unknown"
const joined = (...texts) => texts.filter(Boolean).join("\n\n")

// As in the other hosts, PowerShell 7 goes before the one that every Windows has.
const powerShell = () =>
  process.env.PATH?.split(";").map((folder) => `${folder}/pwsh.exe`).find(existsSync) ?? "powershell.exe"

// runGate gives an event to the gate, and returns what that printed.
async function runGate(route, name, input, cwd) {
  const [program, ...args] = process.platform === "win32"
    ? [powerShell(), "-NoProfile", "-NonInteractive", "-Command", route.powershell.replaceAll(wiring.blank, name)]
    : ["sh", "-c", route.sh.replaceAll(wiring.blank, name)]
  const timeout = route.seconds[name] * 1000
  const options = { cwd, timeout, killSignal: "SIGKILL", maxBuffer: 1 << 28, encoding: "utf8", windowsHide: true }
  const started = Date.now()

  const { error, status, stdout, stderr } = exitsWhenIdle && name === "Stop"
    ? spawnSync(program, args, { ...options, input })
    : await new Promise((resolve) => {
      const child = execFile(program, args, options, (error, stdout, stderr) =>
        resolve({ error, status: error ? error.code : 0, stdout, stderr }))
      // A launcher may answer without reading.
      child.stdin?.on("error", () => {}).end(input)
    })

  if (status === 0) return stdout.trim()
  if (Date.now() - started >= timeout) throw new Error(`it didn't answer within ${route.seconds[name]} s`)
  throw new Error(stderr?.trim() || `${program} failed (${status ?? error?.code ?? "killed"})`)
}

export const Harness = async ({ client, directory, probe }) => {
  // A project within another has two of these plugins, and both would reach the nearest launcher.
  const loaded = Symbol.for(`harness ${wiring.scope}`)
  if (client[loaded]) return {}
  client[loaded] = true

  const sessions = new Map(), calls = new Map(), amendments = new Map()
  const awaited = new Set(), fromPlugins = new Set(), toldFaults = new Set()
  let shell, toasts = []

  // Plugins share this client, and nothing else marks the prompts that they send.
  for (const method of ["prompt", "promptAsync"]) {
    const send = client.session?.[method]?.bind(client.session)
    if (!send) continue
    client.session[method] = (request) => {
      for (const part of request?.body?.parts ?? []) if (!part.metadata?.harness) fromPlugins.add(part.text)
      return send(request)
    }
  }

  function tell(text) {
    // The terminal UI runs plugins in a worker, whose output would garble the screen. It shows one toast at a time.
    if (isMainThread) console.error(text)
    const duration = 15000, now = Date.now()
    toasts = [...toasts.filter((toast) => now < toast.until).slice(-2), { text, until: now + duration }]
    const body = { message: toasts.map((toast) => toast.text).join("\n"), variant: "warning", duration }
    Promise.resolve().then(() => client.tui.showToast({ body })).catch(() => isMainThread || console.error(text))
  }

  // fault tells a failure once in a turn, and returns the answer that stands in for the gate's.
  function fault(error, isBeforeCall) {
    const cause = String(error?.message ?? JSON.stringify(error)).split("\n")[0].slice(0, 200)
    if (!toldFaults.has(cause)) tell(`${wiring.fault} ${cause}`)
    toldFaults.add(cause)
    const refuses = isBeforeCall && (wiring.blocks || process.env.HARNESS_WHEN_GATE_MISSING === "block")
    return refuses ? { refusal: wiring.refusal } : {}
  }

  // relay returns the gate's answer: a refusal, context for the model, and an output in place of the one it was given.
  async function relay(name, session, fields) {
    const route = wiring.routes.find((route) => name in route.seconds)
    if (!route) return {}
    try {
      const agent = session.parentID && { agent_id: session.id, agent_type: session.agent }
      const input = { session_id: session.root, ...agent, cwd: directory, shell, harness_probe: probe && true }
      const printed = await runGate(route, name, JSON.stringify({ ...input, ...fields }), directory)
      probe?.(printed)
      const { notice, refusal, context, output } = JSON.parse(printed || "{}")
      if (notice) tell(notice)
      return { refusal, context, output }
    } catch (error) {
      return fault(error, name === "PreToolUse")
    }
  }

  // A session is due while it has work whose end hasn't been judged, and its step is the model's latest message.
  // A subagent has a session of its own, and the gate counts its calls toward the session at the root.
  function note({ id, parentID, agent }, source) {
    if (!sessions.has(id)) sessions.set(id, { id, parentID, agent, source, untold: [] })
    return sessions.get(id)
  }

  async function sessionOf(id) {
    let session = sessions.get(id)
    try {
      session ??= note((await client.session.get({ path: { id }, throwOnError: true })).data, "resume")
    } catch (error) {
      fault(error)
      return { id, root: id, untold: [], isUnknown: true }
    }
    session.root ??= session.parentID ? (await sessionOf(session.parentID)).root : id
    return session
  }

  // judgeEnd reports whether the agent was sent back, once it has ended again.
  async function judgeEnd(session) {
    session.isDue = false
    const isWorking = (other) => other.isBusy && other.parentID === session.id && !exitsWhenIdle
    const working = [...sessions.values()].filter(isWorking).map((other) => other.id)
    const fields = { last_assistant_message: session.text, working }
    const { refusal } = await relay(session.parentID ? "SubagentStop" : "Stop", session, fields)
    session.hasStarted &&= Boolean(refusal)
    if (!refusal || session.isDue) return false

    // A prompt that names no agent would take the session out of plan mode.
    const { agent, providerID, modelID, variant } = session.step ?? {}
    const parts = [{ type: "text", text: refusal, synthetic: true, metadata: { harness: true } }]
    const body = { agent, model: modelID && { providerID, modelID }, variant, system: session.system, parts }
    await client.session.prompt({ path: { id: session.id }, body, throwOnError: true })
    return true
  }

  // judgeSubagent leaves the subagent's last answer in the result of the call that launched it.
  async function judgeSubagent(child, result) {
    while (!child.step?.error && (await judgeEnd(child))) {
      result.output = result.output.replace(/(?<=<task_result>\n).*(?=\n<\/task_result>)/s, () => child.text)
    }
  }

  // No hook sees a failure. amendFailure returns what the model is to get in its place.
  async function amendFailure(part, call) {
    const { error, metadata } = part.state
    const fields = { ...call.fields, tool_response: { error, metadata } }
    const answer = await relay("PostToolUseFailure", call.session, fields)
    const amendment = { ...answer.output, error: joined(answer.output?.error ?? error, call.context, answer.context) }
    if (answer.output) {
      // A later process reads the stored part.
      const url = `/session/${part.sessionID}/message/${part.messageID}/part/${part.id}`
      const body = { ...part, state: { ...part.state, ...amendment } }
      await Promise.resolve().then(() => client._client.patch({ url, body, throwOnError: true })).catch(fault)
    }
    return amendment
  }

  async function amendOwnCommand({ sessionID, state: { output } }) {
    const fields = { tool_name: "!", tool_input: {}, tool_response: { output } }
    const answer = await relay("PostToolUse", await sessionOf(sessionID), fields)
    return { output: joined(answer.output?.output ?? output, answer.context) }
  }

  function followPart(part, session) {
    const key = `${part.sessionID} ${part.callID}`, metadata = part.state?.metadata
    if (part.type === "step-start") Object.assign(session, { isDue: true, hasCall: false, text: "" })
    if (part.messageID === session.step?.id) {
      if (part.type === "text") session.text = part.text
      if (part.type === "tool" && !part.metadata?.providerExecuted) session.hasCall = true
    }

    // The end of a subagent that a call waits for is judged after that call, where the client waits for the plugin.
    if (part.tool === "task") {
      awaited[part.state.status === "running" && !metadata?.background ? "add" : "delete"](metadata?.sessionId)
    }
    if (part.state?.status === "error" && calls.has(key)) {
      amendments.set(part.id, amendFailure(part, calls.get(key)))
      calls.delete(key)
    }

    const isLastStep = part.type === "step-finish" && !goesOn(part.reason) && !session.hasCall
    if (isLastStep && exitsWhenIdle && !session.parentID && !session.step?.summary) return judgeEnd(session)
  }

  // A hook returns its refusal, since OpenCode takes whatever is thrown for one.
  const hooks = {
    config(config) { shell = config.shell },

    async event({ event: { type, properties: { sessionID, info, part, status } = {} } }) {
      if (type === "session.created") note(info, "startup")
      const session = sessions.get(sessionID ?? part?.sessionID ?? info?.sessionID)
      if (!session) return

      if (type === "session.status") session.isBusy = status.type !== "idle"
      if (type === "message.updated" && info.role === "assistant") session.step = info
      if (type === "message.part.updated") await followPart(part, session)
      if (type === "session.compacted" && !session.parentID) {
        session.afterCompaction = relay("SessionStart", session, { source: "compact" })
      }
      if (type !== "session.idle" || !session.isDue) return
      if (awaited.has(session.id)) return void (session.hasStarted = false)

      // A turn that the person has cut short isn't judged.
      const { error, summary, finish } = session.step ?? {}
      if (error || summary || goesOn(finish)) session.isDue = session.hasStarted = false
      else await judgeEnd(session)
    },

    async "command.execute.before"({ sessionID, command, arguments: words }) {
      (await sessionOf(sessionID)).command = `/${command} ${words}`
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if (parts.some((part) => part.metadata?.harness)) return
      toldFaults.clear()
      const session = await sessionOf(sessionID), { source, command } = session
      Object.assign(session, { source: undefined, command: undefined, system: message.system, isDue: true })

      if (session.parentID && !session.hasStarted) {
        Object.assign(session, { agent: message.agent ?? session.agent, hasStarted: true })
        session.untold.push((await relay("SubagentStart", session)).context)
      } else if (source) {
        session.untold.push((await relay("SessionStart", session, { source })).context)
      }

      const sent = parts.filter((part) => part.text && fromPlugins.delete(part.text))
      const answer = await relay("UserPromptSubmit", session, {
        parts: parts.map(({ type, text, synthetic }) => ({ type, text, synthetic })),
        from_plugin: sent.length > 0 || session.isUnknown,
        command,
      })
      if (answer.refusal) {
        session.isDue = session.hasStarted = false
        return answer.refusal
      }

      for (const [index, text] of Object.entries(answer.output ?? {})) parts[index].text = text
      const text = joined(...session.untold.splice(0), answer.context)
      // Parts are ordered by their ids, and one with the same id would replace the other.
      const id = `${parts.at(-1)?.id ?? `prt_${message.id}`}h`
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true })
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const session = await sessionOf(sessionID), fields = { tool_name: tool, tool_input: args, tool_use_id: callID }
      const { refusal, context } = await relay("PreToolUse", session, fields)
      if (!refusal) calls.set(`${sessionID} ${callID}`, { session, fields, context })
      return refusal
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, result = {}) {
      const child = tool === "task" && !result.metadata?.background && sessions.get(result.metadata?.sessionId)
      if (child) await judgeSubagent(child, result).catch(fault)

      const key = `${sessionID} ${callID}`, { title, attachments, ...response } = result
      const fields = { tool_name: tool, tool_input: args, tool_use_id: callID, tool_response: response }
      const answer = await relay("PostToolUse", await sessionOf(sessionID), fields)
      Object.assign(result, answer.output)

      const text = joined(calls.get(key)?.context, answer.context)
      if (text && Array.isArray(result.content)) result.content.push({ type: "text", text })
      else if (text) result.output = joined(result.output, text)
      calls.delete(key)
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      for (const { parts } of messages) {
        // No hook sees a command that the person runs with "!". It is a call outside any step of the model's.
        const isByPerson = parts.length === 1 && parts[0].tool === "bash" && parts[0].state.status === "completed"
        for (const part of parts) {
          if (isByPerson && !amendments.has(part.id)) amendments.set(part.id, amendOwnCommand(part))
          if (amendments.has(part.id)) part.state = { ...part.state, ...(await amendments.get(part.id)) }
        }
      }

      const [first] = messages, text = (await sessions.get(first?.info.sessionID)?.afterCompaction)?.context
      if (text) first.parts.push({ type: "text", text, synthetic: true })
    },

    async dispose() {
      delete client[loaded]
      await Promise.all(amendments.values())
    },
  }

  return Object.fromEntries(Object.entries(hooks).map(([name, hook]) => [name, async (...args) => {
    let refusal
    try {
      refusal = await hook(...args)
    } catch (error) {
      refusal = fault(error, name === "tool.execute.before").refusal
    }
    if (refusal) throw new Error(refusal)
  }]))
}
