// Runs in each of Gradio's HTML components, and hands the part's script its way to the server.
// It is given `element` and `part`.
const at = (path) => new URL(`seqlab/${path}`, document.baseURI);

async function post(call, request) {
  const sent = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(request) };
  const reply = await fetch(at(`calls/${part}/${call}`), sent);
  // A server that has restarted has forgotten the login. The reload keeps what was typed.
  if (reply.status === 401) location.reload();
  return reply.ok ? reply.json() : null;
}

const calls = new Proxy({}, { get: (_, call) => (request) => post(call, request).catch(() => null) });
import(at(`scripts/${part === "masthead" ? part : "tab"}.js`)).then((script) => script.mount(element, calls, part));
