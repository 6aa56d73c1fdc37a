// Runs `packcook build` for `vite build`. It cooks into a folder of its own, so a failure leaves the last output alone.
/** @import { ResolvedConfig } from 'vite' */
/** @import { CatalogEntry, PluginPackOptions, RuntimeAssetBinding } from '../types/index.js' */
import { createHash } from 'node:crypto';
import { constants, cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join, relative, resolve, sep } from 'node:path';
import { describe, failure } from './errors.js';
import { assetNames } from './names.js';
import { run } from './program.js';

const INDEX = 'pack-index.json';

/**
 * Each output folder of a project has its own place to cook into, so that two builds can run at once.
 * @param {ResolvedConfig} config
 */
function cookingFolder(config) {
  const outDir = resolve(config.root, config.build.outDir);
  const name = createHash('sha256').update(outDir).digest('hex').slice(0, 16);
  return join(config.cacheDir, 'packcook', name);
}

/**
 * Wraps the text of a bare index in the snapshot that a game reads by its binding. The rows keep their bytes.
 * @type {(index: string, binding: RuntimeAssetBinding) => string}
 */
function asSnapshot(index, { scopeId, generation }) {
  const head = JSON.stringify({
    schemaVersion: 'runtime-catalog-snapshot-v1',
    scopeId,
    generation,
    authority: 'authoritative',
    diagnostics: [],
  });
  return `${head.slice(0, -1)},"entries":${index}}`;
}

/**
 * @param {string} fileName
 * @param {string | Uint8Array} source
 */
const emitted = (fileName, source) => ({ type: /** @type {const} */ ('asset'), fileName, source });

/** The output of one `packcook build`, on its way into Vite's. */
export class Build {
  /** @type {RuntimeAssetBinding | undefined} What the game reads the index with, if it is a snapshot. */
  binding;
  /** The folder where the Pack files are now. */
  #assets;
  /** Whether that folder is one of Vite's outputs, which must stay where it is. */
  #moved = false;
  #index;
  #names;

  /**
   * @param {ResolvedConfig} config
   * @param {PluginPackOptions} options
   * @param {string} dir The cooked output.
   * @param {unknown} target
   */
  constructor({ base }, { runtimeBinding }, dir, target) {
    this.#assets = join(dir, 'assets');
    this.#index = readFileSync(join(dir, INDEX), 'utf8');
    /** @type {CatalogEntry[]} */
    const rows = JSON.parse(this.#index);
    this.#names = assetNames(rows, async (url) => {
      const path = url.split('/').slice(-2); // Whatever the base, a URL ends in assets/FILE.
      return JSON.parse(readFileSync(join(dir, ...path), 'utf8'));
    });
    // A 0.3 game reads a bare index. A later one reads by its binding, whose scope must be that of the Packs.
    if (runtimeBinding && target === 'current') {
      this.binding = { ...runtimeBinding, scopeId: 'asset-runtime', catalogUrl: base + INDEX };
      this.#index = asSnapshot(this.#index, this.binding);
    }
  }

  /** @type {(config: ResolvedConfig, options: PluginPackOptions) => Promise<Build>} */
  static async cook(config, options) {
    const dir = cookingFolder(config);
    // The files are moved out of that folder, and Vite writes the index, so nothing there could be kept or compressed.
    const flags = [`--out=${dir}`, '--keep=0', '--precompress=false'];
    if (options.base !== undefined) flags.push(`--base=${options.base}`);
    /** @param {string} line */
    const warn = (line) => config.logger.warn(line);
    const outcome = await run(['build', ...flags, '--', ...(options.roots ?? [])], options, warn);
    for (const diagnostic of outcome.diagnostics) {
      if (diagnostic.severity !== 'blocking') warn(describe(diagnostic));
    }
    if (!outcome.ok) throw failure(outcome.diagnostics);
    return new Build(config, options, dir, outcome.target);
  }

  names() {
    return this.#names;
  }

  indexFile() {
    return emitted(INDEX, this.#index);
  }

  /** Returns the Pack files, for a bundle that stays in memory. */
  packFiles() {
    if (!existsSync(this.#assets)) return [];
    const entries = readdirSync(this.#assets, { recursive: true, withFileTypes: true });
    const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
    return files.map((file) => {
      const path = relative(this.#assets, file).replaceAll(sep, '/');
      return emitted(`assets/${path}`, readFileSync(file));
    });
  }

  /**
   * Puts the Pack files into one of Vite's outputs. One rename will do if Vite has emptied that folder, and any
   * further output then copies from there.
   * @param {string} outDir
   */
  deliver(outDir) {
    const destination = resolve(outDir, 'assets');
    if (destination === this.#assets || !existsSync(this.#assets)) return;
    mkdirSync(outDir, { recursive: true });
    const onOneDisk = statSync(outDir).dev === statSync(this.#assets).dev;
    if (this.#moved || !onOneDisk || existsSync(destination)) {
      cpSync(this.#assets, destination, { recursive: true, mode: constants.COPYFILE_FICLONE });
      return;
    }
    renameSync(this.#assets, destination);
    this.#assets = destination;
    this.#moved = true;
  }
}
