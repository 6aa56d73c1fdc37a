import { createRuntimeAssetImportTransport, runtimeBinding } from 'virtual:forgeax/pack-runtime';
import programs from 'virtual:programs';

const catalogUrl = new URL(runtimeBinding.catalogUrl, location.href);
const json = async (url) => (await fetch(url)).json();
const catalog = await json(catalogUrl);
const rows = new Map(catalog.entries.map((row) => [row.guid, row]));
let isStale = catalog.authority !== 'authoritative';

import.meta.hot?.on('forgeax:catalog-delta', (delta) => {
  isStale ||= delta.authority === 'degraded';
  for (const row of [...delta.added, ...delta.changed]) {
    isStale ||= !(row.publication?.generation > (rows.get(row.guid)?.publication.generation ?? 0));
    rows.set(row.guid, row);
  }
});

/** Loads an asset with the checks of the SDK's loader, and returns its payload with the publication of its body. */
async function load(sourcePath) {
  if (isStale) throw new Error('catalog-discontinuous');
  const row = [...rows.values()].find((other) => other.sourcePath === sourcePath);
  const { assets, scopeId, generation, digest, outputSetDigest } = await json(new URL(row.packageUrl, catalogUrl));
  const isOfRow = generation === row.publication.generation && digest === row.publication.digest;
  if (!isOfRow || scopeId !== runtimeBinding.scopeId || scopeId !== catalog.scopeId) throw new Error('another body');
  const { payload } = assets.find(({ guid }) => guid === row.guid);
  return { payload, publication: { scopeId, generation, digest, outputSetDigest } };
}

window.game = { load, programs, transport: createRuntimeAssetImportTransport(), loadedAt: performance.timeOrigin };
