// Gets the files out of a pack. packs.py writes them.

// `reason` names one of the page's notices.
export class Trouble extends Error {
  constructor(reason) {
    super(reason);
    this.reason = reason;
  }
}

export async function fetchWhole(address, cache) {
  const response = await fetch(address, { cache }).catch(() => null);
  const blob = response?.ok && (await response.blob().catch(() => null));
  if (!blob) throw new Trouble(response?.status === 404 ? "replaced" : "cut");
  return blob;
}

let unzipper; // its script, kept here in case the network goes

// `source` has an `address` or a `pack`. Gives the pack, and its files as a Map from path to bytes.
export async function unpack(source, onBytes) {
  unzipper ??= URL.createObjectURL(await fetchWhole(new URL("unzip.js", import.meta.url), "force-cache"));
  const worker = new Worker(unzipper);
  const { pack, tar, reason } = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => ("bytes" in data ? onBytes(data.bytes) : resolve(data));
    worker.onerror = () => resolve({ reason: "cut" });
    worker.postMessage(source);
  });
  worker.terminate();
  if (reason) throw new Trouble(reason);
  return { pack, files: untar(tar) };
}

// Gives their memory back now, where the browser can.
export function free(files) {
  files.values().next().value?.buffer.transfer?.(0);
}

function untar(tar) {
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
