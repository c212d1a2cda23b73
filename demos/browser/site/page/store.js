// What stays in this browser: the site's own files, and what the visitor has made.
import { Trouble, fetchWhole, unpack } from "./packs.js";

const home = new URL("..", import.meta.url).href;
const NAME = `seqlab ${home}`; // several sites may share one origin
const KEPT_JOBS = 4; // of each kind

export class Files {
  // There is none without https, or where a frame is denied storage.
  cache = (async () => caches.open(NAME))().catch(() => null);
  unsaved = new Map(); // packs that it could not take, for a model may be wanted again

  constructor(files, onFull) {
    Object.assign(this, files, { onFull });
    this.everyPack = [...Object.values(files.packs), ...Object.values(files.models)];
  }

  async saved(path) {
    return (await this.cache)?.match(home + path).catch(() => null);
  }

  async missing(packs) {
    const found = await Promise.all(packs.map(({ path }) => this.saved(path)));
    return packs.filter((_, place) => !found[place]);
  }

  async open({ path }, onBytes) {
    try {
      const saved = await this.saved(path);
      if (saved) return (await unpack({ pack: await saved.blob() })).files;
    } catch {} // it is damaged, and the download will replace it
    const cache = (await this.cache) ? "no-store" : "default"; // the browser need not keep a second copy
    const { pack, files } = await unpack({ address: home + path, cache, pack: this.unsaved.get(path) }, onBytes);
    await this.save(path, pack);
    if (!(await this.saved(path))) this.unsaved.set(path, pack);
    return files;
  }

  async save(path, blob) {
    const cache = await this.cache;
    const put = () => cache.put(home + path, new Response(blob));
    // An earlier export may be what takes up the room.
    if (cache) await put().catch(() => this.dropEarlierExport(true).then(put)).catch(this.onFull);
  }

  // The page is saved after all that it needs, and only then does the earlier export go.
  // So what opens offline is always one export, whole.
  async savePage() {
    if (!(await this.cache) || (await this.isPageSaved())) return;
    for (const path of this.page) {
      if (!(await this.saved(path))) await this.save(path, await fetchWhole(home + path, "force-cache"));
    }
    const page = await fetchWhole(`${home}index.html`, "no-cache");
    if (!(await page.text()).includes(this.version)) throw new Trouble("replaced");
    const needed = [...Object.values(this.packs), ...this.page.map((path) => ({ path }))];
    if ((await this.missing(needed)).length) return;
    await this.save("index.html", page);
    await this.dropEarlierExport(!(await this.isPageSaved()));
  }

  async isPageSaved() {
    return (await (await this.saved("index.html"))?.text())?.includes(this.version);
  }

  async dropEarlierExport(withItsPage) {
    const cache = await this.cache;
    const ours = [...this.page, ...this.everyPack.map(({ path }) => path)];
    if (!withItsPage || (await this.isPageSaved())) ours.push("index.html");
    for (const { url } of await cache.keys()) {
      if (!ours.includes(url.slice(home.length))) await cache.delete(url);
    }
  }

  async status() {
    if (!(await this.cache)) return { state: "never" };
    const missingBytes = sizeOf(await this.missing(this.everyPack));
    return { missingBytes, state: !(await this.isPageSaved()) ? null : missingBytes ? "partly" : "wholly" };
  }
}

export const sizeOf = (packs) => packs.reduce((sum, { bytes }) => sum + bytes, 0);

// Jobs go to IndexedDB, which needs no https, and which no new export empties.
function withJobs(mode, use) {
  return new Promise((resolve, reject) => {
    const opening = indexedDB.open(NAME);
    opening.onupgradeneeded = () => opening.result.createObjectStore("jobs").createIndex("age", ["kind", "time"]);
    opening.onerror = reject;
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("jobs", mode);
      const request = use(transaction.objectStore("jobs"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = reject;
      opening.result.close(); // once the transaction has ended
    };
  });
}

export function keepJob(handle, kind, bytes) {
  return withJobs("readwrite", (jobs) => {
    const earlier = jobs.index("age").getAllKeys(IDBKeyRange.bound([kind, 0], [kind, Infinity]));
    earlier.onsuccess = () => earlier.result.slice(0, 1 - KEPT_JOBS).forEach((key) => jobs.delete(key));
    return jobs.put({ kind, time: Date.now(), bytes }, handle);
  });
}

export async function forgetJob(handle) {
  await withJobs("readwrite", (jobs) => jobs.delete(handle)).catch(() => {});
}

export async function recallJob(handle) {
  return (await withJobs("readonly", (jobs) => jobs.get(handle)).catch(() => null))?.bytes;
}
