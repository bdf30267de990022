// Loads the plugin whose text is on the standard input, sends it a prompt as OpenCode would in the folder that the
// last argument names, and prints the gate's answer.
const load = async () => {
  const { readFileSync } = await import("node:fs")
  const { Harness } = await import(`data:text/javascript;base64,${readFileSync(0).toString("base64")}`)
  const client = { session: { get: async ({ path }) => ({ data: path }) }, tui: { showToast() {} } }

  let answer = ""
  const hooks = await Harness({ client, directory: process.argv.at(-1), probe: (printed) => { answer = printed } })
  const parts = [{ type: "text", text: "Say hello." }]
  await hooks["chat.message"]({ sessionID: "harness-doctor" }, { message: {}, parts })
  console.log(answer)
}

load().catch((error) => {
  console.error(String(error).slice(0, 200))
  process.exitCode = 1
})
