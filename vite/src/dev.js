// Runs one `packcook serve` for one Vite dev server.
/** @import { ViteDevServer } from 'vite' */
/** @import { Frame } from '../protocol/wire.js' */
/** @import { CatalogDelta, CatalogEntry, PluginPackOptions, RuntimeAssetBinding } from '../types/index.js' */
/** @import { Diagnostic } from './errors.js' */
/** @import { KnownScenes } from './names.js' */
import { CATALOG_DELTA_EVENT } from './catalog-client.js';
import { failure, misconfigured } from './errors.js';
import { assetNames } from './names.js';
import { start } from './program.js';
import { proxy } from './proxy.js';
import { ASSETS, ASSETS_TYPES, RUNTIME, resolved, writeTypes } from './virtual.js';

/** @typedef {{ binding: RuntimeAssetBinding, error?: Diagnostic }} Reply What packcook answers to an order. */

/**
 * Only the rows that have a sourceKey have a name, so only those are kept.
 * @type {(named: Map<string, CatalogEntry>, rows: readonly CatalogEntry[]) => void}
 */
function keepNamed(named, rows) {
  for (const row of rows) {
    if (row.sourceKey) named.set(row.guid, row);
    else named.delete(row.guid);
  }
}

/** @param {string} why */
function stopped(why) {
  return misconfigured(why, { expected: 'a running packcook', actual: why, hint: 'restart the dev server' });
}

export class DevSession {
  /** @type {RuntimeAssetBinding | undefined} The present binding, with its status. */
  binding;
  #options;
  #program;
  #url = '';
  #closing = false;

  /** @type {Map<unknown, (reply: Reply) => void>} The orders that wait for a reply, by id. */
  #orders = new Map();
  #lastOrder = 0;

  /** @type {Map<string, CatalogEntry> | undefined} The named rows by GUID, once something has wanted them. */
  #namedRows;
  /** @type {KnownScenes} */
  #scenes = new Map();
  /** @type {Promise<unknown>} Work on the names takes turns, so that deltas apply in order. This is the last turn. */
  #naming = Promise.resolve();

  /**
   * @param {ViteDevServer} server
   * @param {PluginPackOptions} options
   */
  constructor(server, options) {
    this.server = server;
    this.#options = options;
    const readiness = options.producerReadiness ?? 'before-consume';
    this.#program = start(
      ['serve', '--listen=127.0.0.1:0', `--readiness=${readiness}`],
      options,
      (line) => server.config.logger.warn(line),
      (event) => this.#receive(event),
    );
  }

  /** Waits until packcook listens, and binds it if the options have a binding. */
  async open() {
    const outcome = await this.#program.outcome;
    if (!outcome.ok) throw failure(outcome.diagnostics);
    this.#url = String(outcome.url);
    this.server.middlewares.use(proxy(this.#url, this.server.config.base));
    void this.#program.ended.then((why) => {
      if (!this.#closing) this.server.config.logger.error(`${why}; restart the dev server`);
    });
    const { runtimeBinding, roots, ddc } = this.#options;
    if (runtimeBinding) await this.bind(runtimeBinding, roots, ddc?.projectDdcRoot);
  }

  async close() {
    this.#closing = true;
    await Promise.allSettled([this.#program.stop(), this.#naming]);
  }

  /**
   * @param {RuntimeAssetBinding} binding
   * @param {readonly string[] | undefined} roots
   * @param {string | undefined} projectDdcRoot
   */
  async bind(binding, roots, projectDdcRoot) {
    await this.#order({ op: 'rebind', binding, roots, projectDdcRoot });
  }

  /** Waits until every file that is saved by now is published, and returns the binding. */
  drain() {
    return this.#order({ op: 'drain' });
  }

  /** Returns the names of the assets as they are on the disk now. */
  async names() {
    if (this.binding) await this.drain();
    return this.#inTurn(() => this.#findNames());
  }

  /** @type {(frame: Frame) => Promise<RuntimeAssetBinding>} */
  async #order(frame) {
    const id = ++this.#lastOrder;
    /** @type {Reply} */
    const reply = await new Promise((answered, failed) => {
      this.#orders.set(id, answered);
      this.#program.send({ ...frame, id });
      void this.#program.ended.then((why) => failed(stopped(why)));
    });
    if (reply.error) throw failure([reply.error]);
    return reply.binding;
  }

  /** @param {Frame} event */
  #receive({ op, id, data, ...reply }) {
    switch (op) {
      case 'reply':
        this.#orders.get(id)?.(/** @type {Reply} */ (reply));
        this.#orders.delete(id);
        break;
      case 'status':
        this.#setBinding(/** @type {RuntimeAssetBinding} */ (data));
        break;
      case 'delta':
        this.server.ws.send({ type: 'custom', event: CATALOG_DELTA_EVENT, data });
        this.#refreshNames(/** @type {CatalogDelta} */ (data));
        break;
      case 'change':
        if (/** @type {Frame} */ (data).refresh) void this.#warnOfFailure(() => this.#options.refresh?.(this.server));
        break;
    }
  }

  /** @param {RuntimeAssetBinding} binding */
  #setBinding(binding) {
    this.binding = binding;
    if (binding.status === 'transitioning') this.#namedRows = undefined;
    this.#invalidate(RUNTIME);
    if (binding.status === 'ready') this.#refreshNames();
  }

  /**
   * Runs work that nobody waits for, and that must not end the session if it fails.
   * @param {() => unknown} work
   */
  async #warnOfFailure(work) {
    try {
      await work();
    } catch (error) {
      if (!this.#closing) this.server.config.logger.warn(`packcook: ${/** @type {Error} */ (error).message}`);
    }
  }

  /** @param {string} id A virtual module. */
  #invalidate(id) {
    for (const { moduleGraph } of Object.values(this.server.environments)) {
      const module = moduleGraph.getModuleById(resolved(id));
      if (module) moduleGraph.invalidateModule(module);
    }
  }

  /** @param {CatalogDelta} [delta] */
  #refreshNames(delta) {
    this.#invalidate(ASSETS);
    this.#invalidate(ASSETS_TYPES);
    const rewriteTypes = async () => writeTypes(this.server.config.root, await this.#findNames(delta));
    void this.#warnOfFailure(() => this.#inTurn(rewriteTypes));
  }

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  #inTurn(work) {
    const done = this.#naming.then(work);
    this.#naming = done.catch(() => {}); // The caller gets the error.
    return done;
  }

  /** @param {CatalogDelta} [delta] What has changed since the rows were kept. A fetched catalog has it already. */
  async #findNames(delta) {
    if (this.#namedRows && delta) {
      for (const guid of delta.removed) this.#namedRows.delete(guid);
      keepNamed(this.#namedRows, [...delta.added, ...delta.changed]);
    }
    const rows = this.#namedRows ?? (await this.#fetchNamedRows());
    return assetNames([...rows.values()], (url) => this.#fetch(url), this.#scenes);
  }

  /** Keeps the rows for later deltas, unless the binding has changed meanwhile. */
  async #fetchNamedRows() {
    /** @type {Map<string, CatalogEntry>} */
    const named = new Map();
    if (!this.binding) return named;
    const { catalogUrl } = this.binding;
    const { entries } = /** @type {{ entries?: CatalogEntry[] }} */ (await this.#fetch(catalogUrl));
    if (!entries) return named;
    keepNamed(named, entries);
    if (catalogUrl === this.binding.catalogUrl) this.#namedRows = named;
    return named;
  }

  /**
   * Asks packcook directly for what a page would find at a URL. It returns an empty object if that is gone.
   * @param {string} url
   */
  async #fetch(url) {
    const route = url.slice(url.indexOf('/__pack/scopes/'));
    const response = await fetch(this.#url + route);
    return response.ok ? response.json() : {};
  }
}
