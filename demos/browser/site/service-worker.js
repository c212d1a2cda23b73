// Serves the page when the network does not. page/store.js fills the cache, and empties it.
const home = registration.scope;
const PATIENCE = 1500; // milliseconds to wait for a newer page, when there is a saved one

const saved = (address) => caches.match(address, { cacheName: `seqlab ${home}` }).catch(() => null);

addEventListener("install", () => skipWaiting());
addEventListener("activate", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.split(/[?#]/)[0];
  if (request.mode === "navigate" && [home, `${home}index.html`].includes(address)) {
    event.respondWith(newestPage(request));
  } else if (address.startsWith(`${home}page-`)) {
    event.respondWith(saved(address).then((file) => file ?? fetch(request)));
  }
});

async function newestPage(request) {
  const fresh = fetch(new Request(request, { cache: "no-cache" }));
  const page = await saved(`${home}index.html`);
  if (!page) return fresh;
  return Promise.race([
    fresh.then((response) => (response.status < 400 ? response : page), () => page),
    new Promise((done) => setTimeout(done, PATIENCE, page)),
  ]);
}
