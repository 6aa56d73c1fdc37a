import { asset } from 'virtual:forgeax/assets';
import { createRuntimeAssetImportTransport, runtimeBinding } from 'virtual:forgeax/pack-runtime';
import { createCatalogClient } from 'vite-plugin-packcook/catalog-client';

const json = async (url) => (await fetch(url)).json();
const client = createCatalogClient(async () => (await json(runtimeBinding.catalogUrl)).entries, import.meta.hot);
const rows = new Map();
const deltas = [];
client.subscribe((delta) => {
  for (const guid of delta.removed) rows.delete(guid);
  for (const row of [...delta.added, ...delta.changed]) rows.set(row.guid, row);
  deltas.push(delta);
});
for (const row of await client.enumerate()) rows.set(row.guid, row);

async function digestOf(url) {
  const bytes = await (await fetch(url)).arrayBuffer();
  return String(new Uint8Array(await crypto.subtle.digest('SHA-256', bytes)));
}

/** Returns the payload of a row's asset and the digests of its artifacts, from the bytes that the page gets. */
async function contentOfRow({ guid, packageUrl }) {
  const url = new URL(packageUrl, new URL(runtimeBinding.catalogUrl, location.href));
  const { assets } = await json(url);
  const { payload, artifacts } = assets.find((entry) => entry.guid === guid);
  const digests = Object.values(artifacts).map(({ path }) => digestOf(new URL(path, url)));
  return [payload, await Promise.all(digests)];
}

/** The assets of one source may lie in several bodies. */
async function content(sourcePath) {
  const itsRows = [...rows.values()].filter((row) => row.sourcePath === sourcePath);
  return JSON.stringify(await Promise.all(itsRows.map(contentOfRow)));
}

window.game = {
  rows,
  deltas,
  content,
  asset,
  transport: createRuntimeAssetImportTransport(),
  loadedAt: performance.timeOrigin,
};
