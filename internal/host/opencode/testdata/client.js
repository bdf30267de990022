// Stands in for OpenCode. It gives a plugin the steps on its standard input, and prints what became of each.
const play = async ({ plugin, steps }) => {
  const seen = { steps: [], toasts: [], prompts: [], stored: [] }
  const client = {
    session: {
      get: async ({ path }) => ({ data: path }),
      prompt: async ({ body }) => void seen.prompts.push(body),
    },
    tui: { showToast: async ({ body }) => void seen.toasts.push(body.message) },
    _client: { patch: async ({ body }) => void seen.stored.push(body) },
  }

  const { Harness } = await import(`data:text/javascript;base64,${btoa(plugin)}`)
  const hooks = await Harness({ client, directory: process.cwd() })
  for (const { hook, payload } of steps) {
    try {
      if (hook === "another plugin") await client.session.prompt({ body: payload })
      else if (hook === "event") await hooks.event({ event: payload })
      else await hooks[hook](payload.input, payload.output)
      seen.steps.push({ output: payload.output })
    } catch (error) {
      seen.steps.push({ thrown: error.message })
    }
  }

  await hooks.dispose()
  console.log(JSON.stringify(seen))
}

play(JSON.parse(require("node:fs").readFileSync(0, "utf8")))
