// Says where a build's Pack files lie among Vite's, and by what URLs the index names them.
/** @import { ResolvedConfig } from 'vite' */
import { posix } from 'node:path';
import { misconfigured } from './errors.js';

export const INDEX = 'pack-index.json';

/** packcook's URLs always have this folder. */
export const PACK_FOLDER = 'assets';

/**
 * Returns the folder of Vite's output that holds PACK_FOLDER, with a closing slash, or else nothing.
 * @param {ResolvedConfig} config
 */
export function parentFolder({ build: { assetsDir } }) {
  const folder = posix.basename(assetsDir) === PACK_FOLDER ? posix.dirname(assetsDir) : assetsDir;
  return posix.join('/', folder, '/').slice(1);
}

/**
 * Returns the base that experimental.renderBuiltUrl gives to the Pack files, if it gives one.
 * A body names its artifacts relative to itself, so there is one base for all, which a sample of a name shows.
 * @param {ResolvedConfig} config
 */
export function renderedBase(config) {
  const sample = `${parentFolder(config)}${PACK_FOLDER}/${'0'.repeat(32)}.pack.json`;
  // Like a style sheet, the index runs no code.
  const url = config.experimental.renderBuiltUrl?.(sample, {
    type: 'asset',
    hostId: INDEX,
    hostType: 'css',
    ssr: false,
  });
  if (!url || (typeof url === 'object' && !url.runtime)) return undefined;
  if (typeof url === 'string' && `/${url}`.endsWith(`/${sample}`)) return url.slice(0, -sample.length);
  throw misconfigured(`experimental.renderBuiltUrl gives ${JSON.stringify(url)} for ${sample}`, {
    expected: 'a URL that ends with the name of the file',
    actual: JSON.stringify(url),
    hint: `return such a URL, or nothing, when hostId is '${INDEX}'; or give pluginPack a base`,
  });
}
