// `packcook build` for `vite build`. It cooks into a folder of its own first, so that a failure leaves the last output alone.
/** @import { ResolvedConfig } from 'vite' */
/** @import { CatalogEntry, PluginPackOptions, RuntimeAssetBinding } from '../types/index.js' */
import { createHash } from 'node:crypto';
import { constants, cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { describe, failure } from './errors.js';
import { run } from './program.js';
import { assetNames } from './virtual.js';

const INDEX = 'pack-index.json';

export class Build {
  /**
   * @param {ResolvedConfig} config
   * @param {PluginPackOptions} options
   * @param {string} dir The cooked output.
   * @param {unknown} target
   */
  constructor({ base }, { runtimeBinding }, dir, target) {
    this.dir = dir;
    this.index = readFileSync(join(dir, INDEX), 'utf8');
    /** @type {RuntimeAssetBinding | undefined} */
    this.binding = undefined;
    // A 0.3 game reads a build as a bare index. A later one reads it by its binding, whose scope must be that of the Packs.
    if (runtimeBinding && target === 'current') {
      this.binding = { ...runtimeBinding, scopeId: 'asset-runtime', catalogUrl: base + INDEX };
      const { scopeId, generation } = this.binding;
      const head = JSON.stringify({ schemaVersion: 'runtime-catalog-snapshot-v1', scopeId, generation, authority: 'authoritative', diagnostics: [] });
      this.index = `${head.slice(0, -1)},"entries":${this.index}}`;
    }
  }

  /** @type {(config: ResolvedConfig, options: PluginPackOptions) => Promise<Build>} */
  static async cook(config, options) {
    const dir = join(config.cacheDir, 'packcook', createHash('sha256').update(resolve(config.root, config.build.outDir)).digest('hex').slice(0, 16));
    const flags = [`--out=${dir}`, ...(options.base === undefined ? [] : [`--base=${options.base}`])];
    const outcome = await run(['build', ...flags, '--', ...(options.roots ?? [])], options, (line) => config.logger.warn(line));
    for (const diagnostic of outcome.diagnostics) if (diagnostic.severity !== 'blocking') config.logger.warn(describe(diagnostic));
    if (!outcome.ok) throw failure(outcome.diagnostics);
    return new Build(config, options, dir, outcome.target);
  }

  names() {
    /** @type {CatalogEntry[]} */
    const rows = JSON.parse(readFileSync(join(this.dir, INDEX), 'utf8'));
    return assetNames(rows, async (url) => JSON.parse(readFileSync(join(this.dir, ...url.split('/').slice(-3)), 'utf8')));
  }

  indexFile() {
    return { type: /** @type {const} */ ('asset'), fileName: INDEX, source: this.index };
  }

  /** The Pack files, for a bundle that stays in memory. */
  packFiles() {
    const entries = readdirSync(this.dir, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile() && entry.parentPath !== this.dir);
    const files = entries.map((entry) => join(entry.parentPath, entry.name));
    return files.map((file) => ({ type: /** @type {const} */ ('asset'), fileName: relative(this.dir, file).split(sep).join('/'), source: readFileSync(file) }));
  }

  /** @param {string} outDir */
  copyPackFiles(outDir) {
    if (existsSync(join(this.dir, 'assets'))) cpSync(join(this.dir, 'assets'), join(outDir, 'assets'), { recursive: true, mode: constants.COPYFILE_FICLONE });
  }
}
