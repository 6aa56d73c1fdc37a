// Writes the virtual modules that the engine's own plugin offers, and the types of one of them.
/** @import { RuntimeAssetBinding } from '../types/index.js' */
/** @import { Names } from './names.js' */
import { mkdir, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

export const RUNTIME = 'virtual:forgeax/pack-runtime';
export const TRANSPORT = 'virtual:forgeax/pack-runtime-transport';
export const ASSETS = 'virtual:forgeax/assets';
export const ASSETS_TYPES = 'virtual:forgeax/assets.d.ts';

const quote = JSON.stringify;

/**
 * By Rollup's convention, a NUL keeps other plugins away from a virtual module.
 * @param {string} id
 */
export const resolved = (id) => `\0${id}`;

/** @type {(binding: RuntimeAssetBinding | undefined, isDev: boolean) => string} */
export function runtimeModule(binding, isDev) {
  const imports = isDev ? `import { createDevImportTransport } from '${TRANSPORT}';` : '';
  const createTransport = isDev
    ? '(binding = runtimeBinding) => binding && createDevImportTransport(binding)'
    : '() => undefined';
  return `${imports}
export const runtimeBinding = ${quote(binding)};
export const createRuntimeAssetImportTransport = ${createTransport};
`;
}

/** @param {Names} names */
export function assetsModule({ assets, scenes }) {
  return `export const assets = Object.fromEntries(${quote(assets)});
export const sceneEntityKeys = Object.fromEntries(${quote(scenes)});
export const asset = (key) => assets[key];
export const sceneEntity = (sceneSourceKey, address) => ({ sceneSourceKey, address });
`;
}

/** @param {Names} names */
export function assetsTypes({ assets, scenes }) {
  const assetLines = assets.map(([key, { kind }]) => `\n    ${quote(key)}: Named<${quote(key)}, ${quote(kind)}>;`);
  const sceneLines = scenes.map(([key, entities]) => `\n    ${quote(key)}: readonly ${quote(entities)};`);
  return `declare module '${ASSETS}' {
  type Named<Key, Kind extends string> = import('@forgeax/engine/types').AssetRef<Kind> & { readonly sourceKey: Key };
  export const assets: {${assetLines.join('')}
  };
  export const sceneEntityKeys: {${sceneLines.join('')}
  };
  export function asset<Key extends keyof typeof assets>(key: Key): (typeof assets)[Key];
  export function sceneEntity<Key extends keyof typeof sceneEntityKeys>(
    key: Key,
    address: (typeof sceneEntityKeys)[Key][number] | readonly [string, ...string[]],
  ): import('@forgeax/engine/types').SceneEntityRef;
}
`;
}

/**
 * Writes the types under Vite's root. An editor never sees half of the file, and is not disturbed if nothing changed.
 * @type {(root: string, names: Names) => Promise<void>}
 */
export async function writeTypes(root, names) {
  const file = join(root, '.forgeax/generated/assets.d.ts');
  const text = assetsTypes(names);
  const before = await readFile(file, 'utf8').catch(() => '');
  if (text !== before) await replaceFile(file, text);
}

/**
 * Writes a file in one step.
 * @type {(file: string, text: string) => Promise<void>}
 */
export async function replaceFile(file, text) {
  const partial = `${file}.${crypto.randomUUID()}`;
  await mkdir(dirname(file), { recursive: true });
  await writeFile(partial, text);
  await rename(partial, file);
}
