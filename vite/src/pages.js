// Decides what the open pages are told of the Catalog, as the engine's own plugin does.
//
// A page that has seen a degraded Catalog refuses to load anything more, and no later delta changes that. So it is
// reloaded once the fault is repaired. A rebuild in place promises no reload, and so keeps such news from the pages.
/** @import { ViteDevServer } from 'vite' */
/** @import { CatalogDelta } from '../types/index.js' */
import { CATALOG_DELTA_EVENT } from './catalog-client.js';

export class Pages {
  /** How many authoritative deltas have been sent. */
  published = 0;
  #areStale = false;
  #server;

  /** @param {ViteDevServer} server */
  constructor(server) {
    this.#server = server;
  }

  /** @type {(delta: CatalogDelta, inPlace: boolean) => void} */
  sendDelta(delta, inPlace) {
    const isDegraded = delta.authority === 'degraded';
    if (isDegraded && inPlace) return;
    if (isDegraded) this.markStale();
    else this.published++;
    this.#server.ws.send({ type: 'custom', event: CATALOG_DELTA_EVENT, data: delta });
  }

  /** Notes that some page has been given a degraded Catalog. */
  markStale() {
    this.#areStale = true;
  }

  /** Call it when the Catalog is authoritative. */
  recover() {
    if (this.#areStale) this.#server.ws.send({ type: 'full-reload' });
    this.#areStale = false;
  }
}
