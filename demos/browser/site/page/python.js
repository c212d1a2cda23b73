// The page's side of the worker: calls go in, and answers, progress and troubles come out.
const [loading, trouble, offline, save, again, close] = ["loading", "trouble", "offline", "save", "again", "close"]
  .map((id) => document.getElementById(id));
const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

function say(place, name) {
  for (const phrase of place.querySelectorAll("[data-says]")) phrase.hidden = phrase.dataset.says !== name;
  place.hidden = !name;
}

export class Python {
  waiting = new Map(); // the calls that have no answer yet, by number
  count = 0;
  isUp = new Promise((resolve) => (this.cameUp = resolve));

  constructor(files) {
    this.files = files;
    this.start();
    // Without https, or in some frames, there is no service worker, and so no use offline.
    this.hasServiceWorker = (async () => {
      await navigator.serviceWorker.register("service-worker.js");
      return navigator.serviceWorker.ready;
    })().catch(() => false);
    save.onclick = () => this.saveEverything();
    close.onclick = () => say(trouble, null);
    addEventListener("online", () => !trouble.hidden && this.troubleIs === "cut" && again.click());
  }

  start() {
    this.worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }) => this[data.event](data);
    this.worker.onerror = ({ message }) => this.onStop({ reason: !message ? "cut" : /SyntaxError/.test(message) ? "old" : "stopped" });
    this.worker.postMessage({ order: "start", files: this.files });
    for (const { message } of this.waiting.values()) this.worker.postMessage(message);
  }

  call(part, call, sent) {
    const message = { order: "respond", number: ++this.count, part, call, sent };
    this.worker?.postMessage(message);
    return new Promise((resolve) => this.waiting.set(message.number, { message, resolve }));
  }

  saveEverything() {
    navigator.storage?.persist?.(); // asks the browser not to clear it when space runs low
    save.disabled = true;
    this.worker?.postMessage({ order: "saveEverything" });
  }

  onUp() {
    this.cameUp();
  }

  onReply({ number, reply }) {
    this.waiting.get(number).resolve(JSON.parse(reply));
    this.waiting.delete(number);
    document.body.dataset.python = "live";
  }

  onProgress({ what, name = "", done, total }) {
    say(loading, what);
    loading.querySelector("[data-name]").textContent = name;
    loading.querySelector("[data-size]").textContent = total ? `${megabytes(done)} / ${megabytes(total)} MB` : "";
    if (total) loading.querySelector("progress").value = done / total;
    else loading.querySelector("progress").removeAttribute("value");
  }

  async onSaved({ state, missingBytes }) {
    if (!(await this.hasServiceWorker)) state = "never";
    say(offline, state);
    save.querySelector("[data-size]").textContent = Math.ceil(missingBytes / 1e6);
    save.hidden = state === "never" || state === "wholly";
    save.disabled = false;
  }

  // Python goes on.
  onTrouble({ reason }) {
    this.showTrouble(reason, reason === "unkept" ? null : () => this.saveEverything());
    close.hidden = false;
  }

  // Python does not. The calls wait for a new one, unless it may be they that stopped it.
  onStop({ reason }) {
    this.worker?.terminate();
    this.worker = null;
    if (reason === "stopped") {
      for (const { resolve } of this.waiting.values()) resolve(null);
      this.waiting.clear();
    }
    say(loading, null);
    this.showTrouble(reason, reason === "old" ? null : () => this.start());
    close.hidden = true;
  }

  showTrouble(reason, remedy) {
    say(trouble, (this.troubleIs = reason));
    again.hidden = !remedy;
    again.onclick = () => {
      say(trouble, null);
      if (reason === "replaced") location.reload();
      else remedy();
    };
  }
}
