// `packcook build` for `vite build`. It cooks into a folder of its own first, so that a failure leaves the last output alone.
/** @import { ResolvedConfig } from 'vite' */
/** @import { CatalogEntry, PluginPackOptions, RuntimeAssetBinding } from '../types/index.js' */
import { createHash } from 'node:crypto';
import { constants, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { describe, failure } from './errors.js';
import { run } from './program.js';
import { assetNames } from './virtual.js';

const INDEX = 'pack-index.json';

export class Build {
  #delivered = false;

  /**
   * @param {ResolvedConfig} config
   * @param {PluginPackOptions} options
   * @param {string} dir The cooked output.
   * @param {unknown} target
   */
  constructor({ base }, { runtimeBinding }, dir, target) {
    this.assets = join(dir, 'assets');
    this.index = readFileSync(join(dir, INDEX), 'utf8');
    /** @type {CatalogEntry[]} */
    const rows = JSON.parse(this.index);
    const names = assetNames(rows, async (url) =>
      JSON.parse(readFileSync(join(dir, ...url.split('/').slice(-3)), 'utf8')),
    );
    this.names = () => names;
    /** @type {RuntimeAssetBinding | undefined} */
    this.binding = undefined;
    // A 0.3 game reads a build as a bare index. A later one reads it by its binding, whose scope must be that of the Packs.
    if (runtimeBinding && target === 'current') {
      this.binding = { ...runtimeBinding, scopeId: 'asset-runtime', catalogUrl: base + INDEX };
      const { scopeId, generation } = this.binding;
      const head = JSON.stringify({
        schemaVersion: 'runtime-catalog-snapshot-v1',
        scopeId,
        generation,
        authority: 'authoritative',
        diagnostics: [],
      });
      this.index = `${head.slice(0, -1)},"entries":${this.index}}`;
    }
  }

  /** @type {(config: ResolvedConfig, options: PluginPackOptions) => Promise<Build>} */
  static async cook(config, options) {
    const dir = join(
      config.cacheDir,
      'packcook',
      createHash('sha256').update(resolve(config.root, config.build.outDir)).digest('hex').slice(0, 16),
    );
    const flags = [`--out=${dir}`, ...(options.base === undefined ? [] : [`--base=${options.base}`])];
    const outcome = await run(['build', ...flags, '--', ...(options.roots ?? [])], options, (line) =>
      config.logger.warn(line),
    );
    for (const diagnostic of outcome.diagnostics)
      if (diagnostic.severity !== 'blocking') config.logger.warn(describe(diagnostic));
    if (!outcome.ok) throw failure(outcome.diagnostics);
    return new Build(config, options, dir, outcome.target);
  }

  indexFile() {
    return { type: /** @type {const} */ ('asset'), fileName: INDEX, source: this.index };
  }

  /** The Pack files, for a bundle that stays in memory. */
  packFiles() {
    const entries = existsSync(this.assets) ? readdirSync(this.assets, { recursive: true, withFileTypes: true }) : [];
    const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    return files.map((file) => ({
      type: /** @type {const} */ ('asset'),
      fileName: ['assets', ...relative(this.assets, file).split(sep)].join('/'),
      source: readFileSync(file),
    }));
  }

  /**
   * One rename will do if Vite has emptied the folder. Any further output then copies from there.
   * @param {string} outDir
   */
  deliver(outDir) {
    const destination = resolve(outDir, 'assets');
    if (destination === this.assets || !existsSync(this.assets)) return;
    mkdirSync(outDir, { recursive: true });
    if (this.#delivered || existsSync(destination) || statSync(outDir).dev !== statSync(this.assets).dev) {
      cpSync(this.assets, destination, { recursive: true, mode: constants.COPYFILE_FICLONE });
    } else {
      renameSync(this.assets, destination);
      [this.assets, this.#delivered] = [destination, true];
    }
  }
}
