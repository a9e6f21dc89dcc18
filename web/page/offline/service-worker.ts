/** Keeps a copy of the whole site, and serves from it. A new version shows at the next load. */

/** The build puts this in front. */
declare const SITE: { version: string; files: string[] };

const worker = self as unknown as ServiceWorkerGlobalScope;

// Sites on GitHub Pages share an origin, and so their caches.
const PREFIX = `battlesim ${worker.registration.scope} `;
const CACHE = PREFIX + SITE.version;

async function copySite(): Promise<void> {
  // An asset's name holds its digest, so the copy that the page has just loaded is good.
  const requests = SITE.files.map(
    (file) => new Request(file, { cache: file.startsWith("assets/") ? "default" : "no-cache" }),
  );
  await (await caches.open(CACHE)).addAll(requests);
  await worker.skipWaiting();
}

async function dropOldCopies(): Promise<void> {
  for (const name of await caches.keys()) {
    if (name.startsWith(PREFIX) && name !== CACHE) await caches.delete(name);
  }
  await worker.clients.claim();
}

async function serve(request: Request): Promise<Response> {
  const { origin, pathname } = new URL(request.url);
  const file = origin + pathname.replace(/\/$/, "/index.html");
  return (await caches.match(file, { cacheName: CACHE, ignoreVary: true })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(copySite()));
worker.addEventListener("activate", (event) => event.waitUntil(dropOldCopies()));
worker.addEventListener("fetch", (event) => event.respondWith(serve(event.request)));
