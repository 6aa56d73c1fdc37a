// Runs `packcook build` for `vite build`. It cooks into a folder of its own, so a failure leaves the last output alone.
// That folder is kept, so that the next build writes only what has changed.
/** @import { ResolvedConfig } from 'vite' */
/** @import { CatalogEntry, PluginPackOptions, RuntimeAssetBinding } from '../types/index.js' */
/** @import { Names } from './names.js' */
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { pluginDefinitions } from './definitions.js';
import { Delivery } from './delivery.js';
import { describe, failure } from './errors.js';
import { Progress, producersOf, projectOf } from './host.js';
import { INDEX, PACK_FOLDER, parentFolder, renderedBase } from './layout.js';
import { assetNames } from './names.js';
import { run } from './program.js';
import { replaceFile } from './virtual.js';

/**
 * Builds with different settings have different folders, so that they can run at once. Vite's outDir is no part of the
 * name, because a host may stage each build in a new one.
 * @type {(config: ResolvedConfig, options: PluginPackOptions, command: unknown) => string}
 */
function scratchFolder({ cacheDir, mode }, options, command) {
  const producers = producersOf(options).map(({ key }) => key);
  const settings = [mode, projectOf(options), options.target, options.profile, options.loaderFeatures];
  const hash = createHash('sha256').update(JSON.stringify([settings, producers, command]));
  return join(cacheDir, 'packcook', hash.digest('hex').slice(0, 16));
}

/**
 * Wraps an index in the snapshot that a game reads by its binding. The rows keep their bytes.
 * @type {(index: Buffer, binding: RuntimeAssetBinding) => Buffer}
 */
function asSnapshot(index, { scopeId, generation }) {
  const head = JSON.stringify({
    schemaVersion: 'runtime-catalog-snapshot-v1',
    scopeId,
    generation,
    authority: 'authoritative',
    diagnostics: [],
  });
  return Buffer.concat([Buffer.from(`${head.slice(0, -1)},"entries":`), index, Buffer.from('}')]);
}

/**
 * Returns the rows of an index, which is an array of them or has tables of what they share.
 * @type {(index: Buffer) => CatalogEntry[]}
 */
function rowsOf(index) {
  const parsed = JSON.parse(index.toString());
  if (Array.isArray(parsed)) return parsed;
  /** @type {(row: { publicationIndex: number, projectionIndex: number }) => object} */
  const expand = ({ publicationIndex, projectionIndex, ...row }) => ({
    ...row,
    publication: parsed.publications[publicationIndex],
    projection: parsed.projections[projectionIndex],
  });
  return parsed.entries.map(expand);
}

/**
 * @param {string} fileName
 * @param {Uint8Array} source
 */
const emitted = (fileName, source) => ({ type: /** @type {const} */ ('asset'), fileName, source });

/** The output of one `packcook build`, on its way into Vite's. */
export class Build {
  /** @type {RuntimeAssetBinding | undefined} What the game reads the index with, if it is a snapshot. */
  binding;
  #scratch;
  /** The folder of the Pack files as they are cooked, and their path in Vite's output. */
  #packs;
  #path;
  #index;
  /** It changes whenever packcook replaces the index. */
  #indexStamp;
  /** @type {CatalogEntry[] | undefined} A large index is slow to parse, so that waits until somebody needs it. */
  #rows;

  /**
   * @param {ResolvedConfig} config
   * @param {RuntimeAssetBinding | undefined} binding
   * @param {string} scratch
   */
  constructor(config, binding, scratch) {
    const indexFile = join(scratch, 'output', INDEX);
    const { ino, size, ctimeMs } = statSync(indexFile);
    this.binding = binding && { ...binding, catalogUrl: config.base + INDEX };
    this.#scratch = scratch;
    this.#packs = join(scratch, 'output', PACK_FOLDER);
    this.#path = parentFolder(config) + PACK_FOLDER;
    this.#index = readFileSync(indexFile);
    this.#indexStamp = `${ino} ${size} ${ctimeMs}`;
  }

  /**
   * @param {ResolvedConfig} config
   * @param {PluginPackOptions} options
   * @param {Set<string>} [inputs] Gets the files and folders that the build depends on, even if it fails.
   */
  static async cook(config, options, inputs) {
    const base = options.base ?? renderedBase(config);
    const flags = [...(base === undefined ? [] : [`--base=${base}`]), '--', ...(options.roots ?? [])];
    const place = { folder: parentFolder(config), scope: options.runtimeBinding?.scopeId };
    const scratch = scratchFolder(config, options, [flags, place]);

    const progress = new Progress(options);
    /** @param {string} stage */
    const reach = (stage) => progress.receive({ op: 'stage', data: stage });
    /** @param {string} line */
    const warn = (line) => config.logger.warn(line);
    reach('inventory');
    const outcome = await run(options, {
      // Only the live files are delivered, and Vite writes the index, so nothing could be kept or compressed.
      command: ['build', `--out=${join(scratch, 'output')}`, '--keep=0', '--precompress=false', ...flags],
      host: { ...place, inputs: inputs !== undefined },
      log: warn,
      listen: (event) => (event.op === 'input' ? inputs?.add(String(event.data)) : progress.receive(event)),
    });
    for (const diagnostic of outcome.diagnostics) {
      if (diagnostic.severity !== 'blocking') warn(describe(diagnostic));
    }
    reach(outcome.ok ? 'publish' : 'failed');
    if (!outcome.ok) throw failure(outcome.diagnostics);
    // A 0.3 game reads a bare index. A later one reads by its binding.
    const build = new Build(config, outcome.target === 'current' ? options.runtimeBinding : undefined, scratch);
    reach('ready');
    return build;
  }

  rows() {
    this.#rows ??= rowsOf(this.#index);
    return this.#rows;
  }

  /** @param {string} url Whatever the base, it ends with the name of a file. */
  #readBody = async (url) => JSON.parse(readFileSync(join(this.#packs, basename(url)), 'utf8'));

  /**
   * The names are kept with the output, so that a build with no change does not parse the index.
   * @returns {Promise<Names>}
   */
  async names() {
    const file = join(this.#scratch, 'names');
    const [stamp, text = ''] = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
    if (stamp === this.#indexStamp) return JSON.parse(text);
    const names = await assetNames(this.rows(), this.#readBody);
    await replaceFile(file, `${this.#indexStamp}\n${JSON.stringify(names)}`);
    return names;
  }

  pluginDefinitions() {
    return pluginDefinitions(this.rows(), this.#readBody);
  }

  indexFile() {
    return emitted(INDEX, this.binding ? asSnapshot(this.#index, this.binding) : this.#index);
  }

  /** Returns the Pack files, for a bundle that stays in memory. */
  packFiles() {
    const names = existsSync(this.#packs) ? readdirSync(this.#packs) : [];
    return names.map((name) => emitted(`${this.#path}/${name}`, readFileSync(join(this.#packs, name))));
  }

  /** @param {string} outDir One of Vite's outputs. */
  deliveryTo(outDir) {
    return new Delivery(this.#packs, resolve(outDir, this.#path), this.#scratch);
  }
}
