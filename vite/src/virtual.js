// The virtual modules of the engine's plugin.
/** @import { CatalogEntry, RuntimeAssetBinding } from '../types/index.js' */
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';

export const RUNTIME = 'virtual:forgeax/pack-runtime';
export const TRANSPORT = 'virtual:forgeax/pack-runtime-transport';
export const ASSETS = 'virtual:forgeax/assets';
export const ASSETS_TYPES = 'virtual:forgeax/assets.d.ts';

/** @param {string} id */
export const resolved = (id) => `\0${id}`;

/** @type {(binding: RuntimeAssetBinding | undefined, dev: boolean) => string} */
export const runtimeModule = (binding, dev) => `${dev ? `import { createDevImportTransport } from '${TRANSPORT}';` : ''}
export const runtimeBinding = ${JSON.stringify(binding)};
export const createRuntimeAssetImportTransport = ${dev ? '(binding = runtimeBinding) => binding && createDevImportTransport(binding)' : '() => undefined'};
`;

/**
 * @typedef {{ assets: [string, { guid: string, sourceKey: string, kind: string }][], scenes: [string, string[]][] }} Names
 * @typedef {{ assets?: { guid: string, payload: { entities?: object } }[] }} Body
 */

/**
 * @param {readonly CatalogEntry[]} rows
 * @param {(packageUrl: string) => Promise<unknown>} readBody
 * @param {Map<string, { packageUrl: string, keys: string[] }>} known The entity keys of each scene that was read before.
 * @returns {Promise<Names>}
 */
export async function assetNames(rows, readBody, known = new Map()) {
  const [assets, scenes] = [new Map(), new Map()];
  for (const { guid, sourceKey, kind, sourcePath, packageUrl } of rows.toSorted((a, b) => (a.guid < b.guid ? -1 : 1))) {
    if (sourceKey === undefined) continue;
    assets.set(sourceKey, { guid, sourceKey, kind });
    if (kind !== 'scene' || !sourcePath.toLowerCase().endsWith('.pack.json')) continue;
    if (known.get(guid)?.packageUrl !== packageUrl) {
      const entities =
        /** @type {Body} */ (await readBody(packageUrl)).assets?.find((asset) => asset.guid === guid)?.payload
          .entities ?? [];
      known.set(guid, { packageUrl, keys: Array.isArray(entities) ? [] : Object.keys(entities) });
    }
    if (known.get(guid)?.keys.length) scenes.set(sourceKey, known.get(guid)?.keys);
  }
  return { assets: [...assets], scenes: [...scenes] };
}

/** @param {Names} names */
export const assetsModule = ({
  assets,
  scenes,
}) => `export const assets = Object.fromEntries(${JSON.stringify(assets)});
export const sceneEntityKeys = Object.fromEntries(${JSON.stringify(scenes)});
export const asset = (key) => assets[key];
export const sceneEntity = (sceneSourceKey, address) => ({ sceneSourceKey, address });
`;

/** @param {Names} names */
export function assetsTypes({ assets, scenes }) {
  const quote = JSON.stringify;
  return `declare module '${ASSETS}' {
  type Named<Key, Kind extends string> = import('@forgeax/engine/types').AssetRef<Kind> & { readonly sourceKey: Key };
  export const assets: {${assets.map(([key, { kind }]) => `\n    ${quote(key)}: Named<${quote(key)}, ${quote(kind)}>;`).join('')}
  };
  export const sceneEntityKeys: {${scenes.map(([key, entities]) => `\n    ${quote(key)}: readonly ${quote(entities)};`).join('')}
  };
  export function asset<Key extends keyof typeof assets>(key: Key): (typeof assets)[Key];
  export function sceneEntity<Key extends keyof typeof sceneEntityKeys>(
    key: Key,
    address: (typeof sceneEntityKeys)[Key][number] | readonly [string, ...string[]],
  ): import('@forgeax/engine/types').SceneEntityRef;
}
`;
}

/** @type {(file: string, names: Names) => Promise<void>} */
export async function writeTypes(file, names) {
  const [text, partial] = [assetsTypes(names), `${file}.${crypto.randomUUID()}`];
  if (text === (await readFile(file, 'utf8').catch(() => ''))) return;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(partial, text);
  await rename(partial, file);
}
