// What the engine's tooling gets when it imports its Pack plugin: that module, with packcook's pluginPack.
/** @import * as Api from '../../types/index.js' */
import { join, resolve } from 'node:path';
import { pluginPack as packcook } from '../index.js';
import { nearestFolderWith } from '../nearest.js';
import { Uses } from './uses.js';

// @ts-expect-error The hook finds it in the game's SDK.
export * from '@forgeax/engine-vite-plugin-pack';

/** @type {typeof Api.pluginPack} */
export const pluginPack = (options = {}) => {
  Uses.record();
  // The command can be told to work on a game in another folder. The game's own roots come first.
  const project = nearestFolderWith(resolve(options.roots?.[0] ?? ''), 'forge.json') ?? process.cwd();
  if (options.ddc) return packcook({ project, ...options });

  // Only the tooling of ForgeaX Studio 0.3 names no DDC.
  const folder = join(project, '.forgeax/ddc');
  const ddc = { projectDdcRoot: join(folder, 'v2'), buildCacheRoot: join(folder, 'build-cache') };
  return packcook({ project, defaultTarget: 'studio-0.3', ...options, ddc });
};
