// Downloads a pack, and reads the files out of it. packs.py writes them.
const STALLED = 30_000; // milliseconds without a byte

// `reason` names one of the page's notices.
export class Trouble extends Error {
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

export async function download(address, onBytes) {
  const giveUp = new AbortController();
  let timer;
  const waitOn = () => {
    clearTimeout(timer);
    timer = setTimeout(() => giveUp.abort(), STALLED);
  };
  try {
    waitOn();
    // We keep our own copy, so the browser need not keep a second.
    const response = await fetch(address, { signal: giveUp.signal, cache: self.caches ? "no-store" : "default" });
    if (!response.ok) throw new Trouble(response.status === 404 ? "replaced" : "cut");
    const reader = response.body.getReader(), chunks = [];
    for (let part; !(part = await reader.read()).done; waitOn()) {
      chunks.push(part.value);
      onBytes(part.value.length);
    }
    return new Blob(chunks);
  } catch (error) {
    throw error instanceof Trouble ? error : new Trouble("cut");
  } finally {
    clearTimeout(timer);
  }
}

// Gives a Map from path to bytes. Gzip's checksum catches a pack that is short or damaged.
export async function unpack(pack) {
  const stream = pack.stream().pipeThrough(new DecompressionStream("gzip"));
  const tar = await new Response(stream).arrayBuffer().catch(() => Promise.reject(new Trouble("cut")));
  const text = (start, length) => new TextDecoder().decode(new Uint8Array(tar, start, length)).split("\0")[0];
  const files = new Map();
  // Each file has a header of 512 bytes, and is padded to such blocks. A long name comes as a file of kind L.
  for (let start = 0, longName = ""; text(start, 100); ) {
    const size = parseInt(text(start + 124, 12), 8), isName = text(start + 156, 1) === "L";
    if (!isName) files.set(longName || text(start, 100), new Uint8Array(tar, start + 512, size));
    longName = isName ? text(start + 512, size) : "";
    start += 512 + Math.ceil(size / 512) * 512;
  }
  return files;
}
