// A worker that downloads one pack, unless it is given it, and unzips it.
// It then ends, and its many buffers go at once. A phone may close a page that waits to collect them.
const STALLED = 30_000; // milliseconds without a byte

onmessage = async ({ data: { address, cache, pack } }) => {
  try {
    pack ??= await download(address, cache);
    // Gzip's checksum catches a pack that is short or damaged.
    const tar = await new Response(pack.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
    postMessage({ pack, tar }, [tar]);
  } catch ({ reason = "cut" }) {
    postMessage({ reason });
  }
};

async function download(address, cache) {
  let timer;
  const waitOn = () => {
    clearTimeout(timer);
    timer = setTimeout(() => postMessage({ reason: "cut" }), STALLED);
  };
  waitOn();
  const response = await fetch(address, { cache });
  if (!response.ok) throw { reason: response.status === 404 ? "replaced" : "cut" };
  const counter = new TransformStream({
    transform(chunk, next) {
      waitOn();
      postMessage({ bytes: chunk.length });
      next.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter)).blob().finally(() => clearTimeout(timer));
}
