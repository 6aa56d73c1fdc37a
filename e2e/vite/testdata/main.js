import { asset } from 'virtual:forgeax/assets';
import { createRuntimeAssetImportTransport, runtimeBinding } from 'virtual:forgeax/pack-runtime';
import { createCatalogClient } from 'vite-plugin-packcook/catalog-client';

const json = async (url) => (await fetch(url)).json();
const client = createCatalogClient(async () => (await json(runtimeBinding.catalogUrl)).entries, import.meta.hot);
const [rows, deltas] = [new Map(), []];
client.subscribe((delta) => {
  for (const guid of delta.removed) rows.delete(guid);
  for (const row of [...delta.added, ...delta.changed]) rows.set(row.guid, row);
  deltas.push(delta);
});
for (const row of await client.enumerate()) rows.set(row.guid, row);

/** The payloads and the digests of the artifacts of a source, from the bytes that the page gets. */
async function content(sourcePath) {
  const url = new URL(
    [...rows.values()].find((row) => row.sourcePath === sourcePath).packageUrl,
    new URL(runtimeBinding.catalogUrl, location.href),
  );
  const digest = async ({ path }) =>
    String(
      new Uint8Array(await crypto.subtle.digest('SHA-256', await (await fetch(new URL(path, url))).arrayBuffer())),
    );
  const { assets } = await json(url);
  return JSON.stringify(
    await Promise.all(
      assets.map(async (entry) => [entry.payload, await Promise.all(Object.values(entry.artifacts).map(digest))]),
    ),
  );
}

window.game = {
  rows,
  deltas,
  content,
  asset,
  transport: createRuntimeAssetImportTransport(),
  loadedAt: performance.timeOrigin,
};
