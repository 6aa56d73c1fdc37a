// Runs one `packcook serve` for one Vite dev server.
/** @import { ViteDevServer } from 'vite' */
/** @import { Frame } from '../protocol/wire.js' */
/** @import { CatalogDelta, CatalogEntry, PluginPackOptions, RuntimeAssetBinding } from '../types/index.js' */
/** @import { Diagnostic } from './errors.js' */
/** @import { KnownScenes } from './names.js' */
import { pluginDefinitions } from './definitions.js';
import { failure, misconfigured } from './errors.js';
import { Progress } from './host.js';
import { assetNames } from './names.js';
import { Pages } from './pages.js';
import { start } from './program.js';
import { proxy } from './proxy.js';
import { Replica } from './replica.js';
import { ASSETS, ASSETS_TYPES, RUNTIME, resolved, writeTypes } from './virtual.js';

/** @typedef {{ binding: RuntimeAssetBinding, error?: Diagnostic }} Reply What packcook answers to an order. */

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

  /** How many rebuilds in place are under way. */
  #rebuilds = 0;

  #replica = new Replica(() => this.#fetchRows());
  #pages;
  #progress;
  /** @type {KnownScenes} */
  #scenes = new Map();

  /**
   * @param {ViteDevServer} server
   * @param {PluginPackOptions} options
   */
  constructor(server, options) {
    this.server = server;
    this.#options = options;
    const readiness = options.producerReadiness ?? 'before-consume';
    this.#pages = new Pages(server);
    this.#progress = new Progress(options);
    this.#program = start(options, {
      command: ['serve', '--listen=127.0.0.1:0', `--readiness=${readiness}`],
      host: { unwatched: options.watch === false },
      log: (line) => server.config.logger.warn(line),
      listen: (event) => this.#receive(event),
    });
  }

  /** Waits until packcook listens, and binds it if the options have a binding. */
  async open() {
    const outcome = await this.#program.outcome;
    if (!outcome.ok) throw failure(outcome.diagnostics);
    this.#url = String(outcome.url);
    const gaveCatalog = () => {
      if (this.binding?.status === 'degraded') this.#pages.markStale();
    };
    this.server.middlewares.use(proxy(this.#url, this.server.config.base, gaveCatalog));
    void this.#program.ended.then((why) => {
      if (!this.#closing) this.server.config.logger.error(`${why}; restart the dev server`);
    });
    const { runtimeBinding, roots, ddc } = this.#options;
    if (runtimeBinding) await this.bind(runtimeBinding, roots, ddc?.projectDdcRoot);
  }

  async close() {
    this.#closing = true;
    await Promise.allSettled([this.#program.stop(), this.#replica.idle()]);
  }

  /**
   * @param {RuntimeAssetBinding} binding
   * @param {readonly string[] | undefined} roots
   * @param {string | undefined} projectDdcRoot
   */
  async bind(binding, roots, projectDdcRoot) {
    await this.#order({ op: 'rebind', binding, roots, projectDdcRoot });
  }

  /** Waits until every file that is saved by now is published, unless none is watched, and returns the binding. */
  async drain() {
    const binding = await this.#order({ op: 'drain' });
    await this.#replica.use(() => {});
    return binding;
  }

  /** A host that watches for itself waits only for the first Catalog, and goes on serving it while a file is broken. */
  async ready() {
    const { status, diagnostics = [] } = await this.drain();
    const isServing = this.#options.watch === false && this.#replica.hasCatalog();
    if (status !== 'ready' && !isServing) throw failure(diagnostics);
  }

  /** Publishes what has changed with no reload, and reports whether the pages were sent an authoritative delta. */
  async rebuildInPlace() {
    if (!this.binding) return false;
    const before = this.#pages.published;
    this.#rebuilds++;
    try {
      await this.#order({ op: 'rebuild' });
    } finally {
      this.#rebuilds--;
    }
    await this.#replica.use(() => {});
    return this.#pages.published > before;
  }

  rows() {
    return this.#replica.rows();
  }

  /** Returns the names of the assets as they are published now. */
  async names() {
    if (this.binding) await this.drain();
    return this.#replica.use((rows) => this.#namesOf(rows));
  }

  async pluginDefinitions() {
    if (this.binding) await this.drain();
    return pluginDefinitions(this.rows(), (url) => this.#fetch(url));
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
    const inPlace = this.#rebuilds > 0 || this.#options.watch === false;
    switch (op) {
      case 'reply':
        this.#orders.get(id)?.(/** @type {Reply} */ (reply));
        this.#orders.delete(id);
        break;
      case 'status':
        this.#setBinding(/** @type {RuntimeAssetBinding} */ (data));
        break;
      case 'delta':
        this.#pages.sendDelta(/** @type {CatalogDelta} */ (data), inPlace);
        this.#replica.apply(/** @type {CatalogDelta} */ (data));
        this.#refreshNames();
        break;
      case 'change':
        if (inPlace || !(/** @type {Frame} */ (data).refresh)) break;
        void this.#warnOfFailure(() => this.#options.refresh?.(this.server));
        break;
      default:
        this.#progress.receive({ op, data });
    }
  }

  /** @param {RuntimeAssetBinding} binding */
  #setBinding(binding) {
    this.binding = binding;
    if (binding.status === 'transitioning') this.#replica.forget();
    this.#invalidate(RUNTIME);
    if (binding.status !== 'ready') return;
    this.#pages.recover();
    this.#refreshNames();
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

  #refreshNames() {
    this.#invalidate(ASSETS);
    this.#invalidate(ASSETS_TYPES);
    /** @param {CatalogEntry[]} rows */
    const rewriteTypes = async (rows) => writeTypes(this.server.config.root, await this.#namesOf(rows));
    void this.#warnOfFailure(() => this.#replica.use(rewriteTypes));
  }

  /** @param {CatalogEntry[]} rows */
  #namesOf(rows) {
    return assetNames(rows, (url) => this.#fetch(url), this.#scenes);
  }

  async #fetchRows() {
    if (!this.binding) return undefined;
    const { entries } = /** @type {{ entries?: CatalogEntry[] }} */ (await this.#fetch(this.binding.catalogUrl));
    return entries;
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
