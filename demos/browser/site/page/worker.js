// Runs Python, away from the page, so that typing never waits for it. See demos/browser/host.py.
import { Trouble, free } from "./packs.js";
import createPyodideModule from "./pyodide.asm.js";
import { loadPyodide } from "./pyodide.js";
import { Files, forgetJob, keepJob, recallJob, sizeOf } from "./store.js";

const tell = (event, more) => postMessage({ event, ...more });
let files, pyodide, host;
let isFull = false;

const orders = {
  async start(order) {
    files = new Files(order.files, () => {
      if (!isFull) tell("onTrouble", { reason: "full" });
      isFull = true;
    });
    await (host = startPython());
    tell("onUp");
    await files.savePage().catch(() => {}); // the button will say why, if it is pressed
    tell("onSaved", await files.status());
  },

  async respond({ number, part, call, sent }) {
    tell("onReply", { number, reply: await (await host).respond(part, call, JSON.stringify(sent)) });
  },

  async saveEverything() {
    isFull = false;
    try {
      await withProgress("everything", files.everyPack, async (onBytes) => {
        for (const pack of await files.missing(files.everyPack)) {
          if (!isFull) free(await files.open(pack, onBytes));
        }
      });
      await files.savePage();
    } catch ({ reason = "cut" }) {
      tell("onTrouble", { reason });
    }
    tell("onSaved", await files.status());
  },
};

const stop = ({ reason = "stopped" }) => tell("onStop", { reason });
onmessage = ({ data }) => orders[data.order](data).catch((error) => {
  if (!(error instanceof Trouble)) console.error(error);
  stop(error);
});

async function startPython() {
  const packs = [files.packs.python, files.packs.packages, files.packs.code];
  const [python, packages, code] = await withProgress("python", packs, (onBytes) =>
    Promise.all(packs.map((pack) => files.open(pack, onBytes))));
  tell("onProgress", { what: "starting" });
  if (!WebAssembly.validate(python.get("pyodide.asm.wasm"))) throw new Trouble("old");

  // Pyodide fetches its two files itself, so we hand them over as if they came from the network.
  const realFetch = fetch;
  self.fetch = async (address, options) => {
    const bytes = python.get(String(address).split("/").pop());
    return bytes ? new Response(bytes, { headers: { "Content-Type": "application/wasm" } }) : realFetch(address, options);
  };
  pyodide = await loadPyodide({
    createPyodideModule,
    indexURL: new URL(".", import.meta.url).href,
    lockFileContents: JSON.parse(new TextDecoder().decode(python.get("pyodide-lock.json"))),
    fsInit: async (FS, { sitePackages }) => {
      place(FS, packages, sitePackages);
      place(FS, code, "/seqlab");
    },
    env: { PYTHONPATH: "/seqlab" },
  });
  free(python);
  self.fetch = realFetch;
  pyodide._api.on_fatal = stop;
  pyodide.pyimport("core.engines.runtime").collect_garbage_less();
  const started = pyodide.pyimport("demos.browser.start").start(browser);
  Object.assign(self, { pyodide, host: started }); // for the browser's console, and the tests
  tell("onProgress", { what: null });
  return started;
}

function place(FS, pack, root) {
  for (const [path, bytes] of pack) {
    FS.mkdirTree(`${root}/${path}`.replace(/\/[^/]*$/, ""));
    FS.writeFile(`${root}/${path}`, bytes, { canOwn: true });
  }
}

async function withProgress(what, packs, work, name) {
  const total = sizeOf(await files.missing(packs));
  let done = 0, told = 0, isOver = false;
  const onBytes = (bytes) => {
    done += bytes;
    if (isOver || !total || performance.now() - told < 100) return;
    told = performance.now();
    tell("onProgress", { what, name, done, total });
  };
  try {
    told = -Infinity;
    onBytes(0);
    return await work(onBytes);
  } finally {
    isOver = true;
    if (total) tell("onProgress", { what: null });
  }
}

const onTheirWay = new Map(); // two calls may want the same model
const arrived = new Map();

async function fetchModel(name) {
  const pack = files.models[name];
  try {
    arrived.set(name, await withProgress("model", [pack], (onBytes) => files.open(pack, onBytes), name));
    place(pyodide.FS, arrived.get(name), "/seqlab");
    files.status().then((status) => tell("onSaved", status));
    return "";
  } catch ({ reason = "cut" }) {
    return reason;
  } finally {
    onTheirWay.delete(name);
  }
}

// A lock ends with the page that holds it. There are none without https.
const unlock = {};
const withLock = (handle, work) => navigator.locks?.request(`seqlab ${handle}`, work).catch(() => {});

// `Browser` in bridge.py says what each of these does.
const browser = {
  fetch_model(name) {
    if (!onTheirWay.has(name)) onTheirWay.set(name, fetchModel(name));
    return onTheirWay.get(name);
  },
  drop_model(name) {
    if (!arrived.has(name)) return;
    for (const path of arrived.get(name).keys()) pyodide.FS.unlink(`/seqlab/${path}`);
    free(arrived.get(name));
    arrived.delete(name);
  },
  mark_running(handle, isRunning) {
    if (!isRunning) return unlock[handle]();
    const ended = new Promise((resolve) => (unlock[handle] = resolve));
    withLock(handle, () => ended);
  },
  async keep(handle, kind, path) {
    await keepJob(handle, kind, pyodide.FS.readFile(path))
      .catch(() => kind !== "unfinished" && tell("onTrouble", { reason: "unkept" }));
  },
  forget: forgetJob,
  async recall(handle, path) {
    await withLock(handle, () => {});
    const bytes = await recallJob(handle);
    if (bytes) pyodide.FS.writeFile(path, bytes);
    return Boolean(bytes);
  },
  address_of: (path) => URL.createObjectURL(new Blob([pyodide.FS.readFile(path)], { type: "application/octet-stream" })),
};
