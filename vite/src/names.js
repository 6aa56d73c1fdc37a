// Finds the names by which a game's code refers to its assets and to the entities of its scenes.
/** @import { CatalogEntry } from '../types/index.js' */

/**
 * @typedef {object} Names
 * @property {[string, { guid: string, sourceKey: string, kind: string }][]} assets By sourceKey.
 * @property {[string, string[]][]} scenes The keys of each scene's entities, by its sourceKey.
 *
 * @typedef {(packageUrl: string) => Promise<unknown>} BodyReader
 * @typedef {Map<string, { packageUrl: string, keys: string[] }>} KnownScenes The scenes read so far, by GUID.
 * @typedef {{ assets?: { guid: string, payload: { entities?: object } }[] }} Body
 */

/** @param {CatalogEntry} row */
const isAuthoredScene = ({ kind, sourcePath }) => kind === 'scene' && sourcePath.toLowerCase().endsWith('.pack.json');

/**
 * A body is named by its content, so one that has kept its URL need not be read again.
 * @type {(row: CatalogEntry, readBody: BodyReader, known: KnownScenes) => Promise<string[]>}
 */
async function entityKeys({ guid, packageUrl }, readBody, known) {
  const before = known.get(guid);
  if (before?.packageUrl === packageUrl) return before.keys;
  const body = /** @type {Body} */ (await readBody(packageUrl));
  const entities = body.assets?.find((asset) => asset.guid === guid)?.payload.entities ?? [];
  const keys = Array.isArray(entities) ? [] : Object.keys(entities); // Entities in a list have no keys.
  known.set(guid, { packageUrl, keys });
  return keys;
}

/**
 * Of two rows with one sourceKey, that with the later GUID holds.
 * @type {(rows: readonly CatalogEntry[], readBody: BodyReader, known?: KnownScenes) => Promise<Names>}
 */
export async function assetNames(rows, readBody, known = new Map()) {
  const assets = new Map();
  const scenes = new Map();
  const named = rows.filter((row) => row.sourceKey !== undefined);
  for (const row of named.sort((a, b) => (a.guid < b.guid ? -1 : 1))) {
    const { guid, sourceKey, kind } = row;
    assets.set(sourceKey, { guid, sourceKey, kind });
    if (!isAuthoredScene(row)) continue;
    const keys = await entityKeys(row, readBody, known);
    if (keys.length > 0) scenes.set(sourceKey, keys);
  }
  return { assets: [...assets], scenes: [...scenes] };
}
