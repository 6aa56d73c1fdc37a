// Keeps the rows of a dev server's Catalog inside Vite, for the callers that cannot wait for a request.
/** @import { CatalogDelta, CatalogEntry } from '../types/index.js' */

export class Replica {
  /** @type {Map<string, CatalogEntry> | undefined} The rows by GUID, once they have been fetched. */
  #rows;
  /** @type {Promise<unknown>} Work on the rows takes turns, so that deltas apply in order. This is the last turn. */
  #lastTurn = Promise.resolve();
  #fetchRows;

  /** @param {() => Promise<readonly CatalogEntry[] | undefined>} fetchRows Gives nothing while there is no Catalog. */
  constructor(fetchRows) {
    this.#fetchRows = fetchRows;
  }

  /** Returns the rows as they were last seen. */
  rows() {
    return [...(this.#rows?.values() ?? [])];
  }

  hasCatalog() {
    return this.#rows !== undefined;
  }

  /**
   * Runs some work on the rows, once they have every earlier delta.
   * @type {<T>(work: (rows: CatalogEntry[]) => T | Promise<T>) => Promise<T>}
   */
  use(work) {
    return this.#inTurn(async () => {
      if (!this.#rows) {
        const fetched = await this.#fetchRows();
        this.#rows = fetched && new Map(fetched.map((row) => [row.guid, row]));
      }
      return work(this.rows());
    });
  }

  /** @param {CatalogDelta} delta */
  apply({ added, changed, removed }) {
    void this.#inTurn(() => {
      for (const guid of removed) this.#rows?.delete(guid);
      for (const row of [...added, ...changed]) this.#rows?.set(row.guid, row);
    });
  }

  /** Drops the rows of a binding that has been replaced. */
  forget() {
    void this.#inTurn(() => {
      this.#rows = undefined;
    });
  }

  /** Waits for the work that has been asked for. */
  idle() {
    return this.#lastTurn;
  }

  /** @type {<T>(work: () => T | Promise<T>) => Promise<T>} */
  #inTurn(work) {
    const done = this.#lastTurn.then(work);
    this.#lastTurn = done.catch(() => {}); // The caller gets the error.
    return done;
  }
}
