// One `packcook serve` for one Vite dev server.
/** @import { ViteDevServer } from 'vite' */
/** @import { Frame } from '../protocol/wire.js' */
/** @import { CatalogDelta, CatalogEntry, PluginPackOptions, RuntimeAssetBinding } from '../types/index.js' */
/** @import { Diagnostic } from './errors.js' */
import { join } from 'node:path';
import { CATALOG_DELTA_EVENT } from './catalog-client.js';
import { failure, misconfigured } from './errors.js';
import { start } from './program.js';
import { proxy } from './proxy.js';
import { ASSETS, ASSETS_TYPES, assetNames, RUNTIME, resolved, writeTypes } from './virtual.js';

export class DevSession {
  /** @type {RuntimeAssetBinding | undefined} */
  binding;
  #url = '';
  #orders = new Map();
  #lastOrder = 0;
  #closing = false;
  /** @type {Map<string, CatalogEntry> | undefined} The rows that have a sourceKey, once something has wanted them. */
  #keyed;
  /** @type {Promise<unknown>} */
  #naming = Promise.resolve();
  #entityKeys = new Map();

  /**
   * @param {ViteDevServer} server
   * @param {PluginPackOptions} options
   */
  constructor(server, options) {
    this.server = server;
    this.options = options;
    const command = ['serve', '--listen=127.0.0.1:0', `--readiness=${options.producerReadiness ?? 'before-consume'}`];
    this.program = start(
      command,
      options,
      (line) => server.config.logger.warn(line),
      (event) => this.#receive(event),
    );
  }

  async open() {
    const outcome = await this.program.outcome;
    if (!outcome.ok) throw failure(outcome.diagnostics);
    this.#url = String(outcome.url);
    this.server.middlewares.use(proxy(this.#url, this.server.config.base));
    void this.program.ended.then(
      (why) => this.#closing || this.server.config.logger.error(`${why}; restart the dev server`),
    );
    const { runtimeBinding, roots, ddc } = this.options;
    if (runtimeBinding) await this.bind(runtimeBinding, roots, ddc?.projectDdcRoot);
  }

  async close() {
    this.#closing = true;
    await Promise.allSettled([this.program.stop(), this.#naming]);
  }

  /** @type {(frame: Frame) => Promise<RuntimeAssetBinding>} */
  async #order(frame) {
    const id = ++this.#lastOrder;
    /** @type {{ binding: RuntimeAssetBinding, error?: Diagnostic }} */
    const reply = await new Promise((answered, failed) => {
      this.#orders.set(id, answered);
      this.program.send({ ...frame, id });
      void this.program.ended.then((why) => failed(misconfigured('a running packcook', why, 'restart the dev server')));
    });
    if (reply.error) throw failure([reply.error]);
    return reply.binding;
  }

  /** @type {(binding: RuntimeAssetBinding, roots: readonly string[] | undefined, projectDdcRoot: string | undefined) => Promise<void>} */
  async bind(binding, roots, projectDdcRoot) {
    await this.#order({ op: 'rebind', binding, roots, projectDdcRoot });
  }

  drain() {
    return this.#order({ op: 'drain' });
  }

  /** @param {Frame} event */
  #receive({ op, id, data, ...reply }) {
    if (op === 'reply') {
      this.#orders.get(id)(reply);
      this.#orders.delete(id);
    } else if (op === 'status') {
      this.binding = /** @type {RuntimeAssetBinding} */ (data);
      if (this.binding.status === 'transitioning') this.#keyed = undefined;
      this.#invalidate(RUNTIME);
      if (this.binding.status === 'ready') this.#rename();
    } else if (op === 'delta') {
      this.server.ws.send({ type: 'custom', event: CATALOG_DELTA_EVENT, data });
      this.#rename(/** @type {CatalogDelta} */ (data));
    } else if (op === 'change' && /** @type {Frame} */ (data).refresh) {
      Promise.resolve(this.server).then(this.options.refresh).catch(this.#warn);
    }
  }

  /** @param {Error} error */
  #warn = (error) => this.#closing || this.server.config.logger.warn(`packcook: ${error.message}`);

  /** @param {string[]} ids */
  #invalidate(...ids) {
    for (const { moduleGraph } of Object.values(this.server.environments)) {
      for (const module of ids.map((id) => moduleGraph.getModuleById(resolved(id))))
        if (module) moduleGraph.invalidateModule(module);
    }
  }

  /** @param {CatalogDelta} [delta] */
  #rename(delta) {
    this.#invalidate(ASSETS, ASSETS_TYPES);
    this.#queue(async () =>
      writeTypes(join(this.server.config.root, '.forgeax/generated/assets.d.ts'), await this.#names(delta)),
    ).catch(this.#warn);
  }

  /** @type {<T>(work: () => Promise<T>) => Promise<T>} */
  #queue(work) {
    const done = this.#naming.then(work);
    this.#naming = done.catch(() => {}); // the caller gets the error
    return done;
  }

  /** @param {string} url */
  async #fetch(url) {
    const response = await fetch(this.#url + url.slice(url.indexOf('/__pack/scopes/')));
    return response.ok ? response.json() : {};
  }

  /** @param {CatalogDelta} [delta] */
  async #names(delta) {
    let [keyed, rows] = [this.#keyed, [...(delta?.added ?? []), ...(delta?.changed ?? [])]];
    if (!keyed) {
      const { binding } = this;
      const catalog = /** @type {{ entries?: CatalogEntry[] }} */ (
        binding ? await this.#fetch(binding.catalogUrl) : {}
      );
      [keyed, rows, delta] = [new Map(), catalog.entries ?? [], undefined];
      if (catalog.entries && binding?.catalogUrl === this.binding?.catalogUrl) this.#keyed = keyed;
    }
    for (const guid of delta?.removed ?? []) keyed.delete(guid);
    for (const row of rows) row.sourceKey ? keyed.set(row.guid, row) : keyed.delete(row.guid);
    return assetNames([...keyed.values()], (url) => this.#fetch(url), this.#entityKeys);
  }

  /** The names of the assets as they are on the disk now. */
  async names() {
    if (this.binding) await this.drain();
    return this.#queue(() => this.#names());
  }
}
