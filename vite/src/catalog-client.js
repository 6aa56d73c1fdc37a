// The browser's side of the Catalog. It imports nothing.
/** @import * as Api from '../types/catalog-client.js' */

/** @type {typeof Api.CATALOG_DELTA_EVENT} */
export const CATALOG_DELTA_EVENT = 'forgeax:catalog-delta';

/** @param {unknown} value */
const isText = (value) => typeof value === 'string' && value !== '';

/** @param {readonly string[]} guids */
const areDistinct = (guids) => new Set(guids.map((guid) => guid.toLowerCase())).size === guids.length;

/** @param {Api.CatalogEntry} row */
function isRow(row) {
  if (![row?.guid, row?.packageUrl, row?.kind, row?.sourcePath].every(isText)) return false;
  const { revision } = row;
  return (
    revision === undefined ||
    (isText(revision?.digest) &&
      isText(revision.rootId) &&
      Number.isSafeInteger(revision.observedAt) &&
      revision.observedAt >= 0)
  );
}

/** @param {unknown} value */
function isDelta(value) {
  const { added, changed, removed, scopeId, generation, authority, diagnostics } = /** @type {Api.CatalogDelta} */ (
    value ?? {}
  );
  if (![added, changed, removed].every(Array.isArray)) return false;
  const rows = [...added, ...changed];
  const scoped = scopeId === undefined ? generation === undefined : isText(scopeId) && Number.isSafeInteger(generation);
  const trusted = authority === undefined || authority === 'authoritative';
  const explained =
    authority === 'degraded' &&
    rows.length + removed.length === 0 &&
    Array.isArray(diagnostics) &&
    diagnostics.length > 0;
  return (
    scoped &&
    (trusted || explained) &&
    rows.every(isRow) &&
    removed.every(isText) &&
    areDistinct(rows.map((row) => row.guid)) &&
    areDistinct(removed)
  );
}

/** @type {typeof Api.createCatalogClient} */
export const createCatalogClient = (readRows, hot) => {
  /** @type {Set<{ listener(delta: never): void }>} */
  const subscriptions = new Set();
  let [desynchronized, previous] = [false, ''];

  async function enumerate() {
    const rows = await readRows();
    desynchronized = !isDelta({ added: rows, changed: [], removed: [] });
    if (!desynchronized) return rows;
    const [expected, hint] = [
      'Catalog rows, each with its own guid, a packageUrl, a kind and a sourcePath',
      'repair the Catalog, and enumerate it again',
    ];
    throw Object.assign(new Error(`expected ${expected}`), {
      code: 'route-failed',
      expected,
      hint,
      detail: { stage: 'route', subject: 'catalog-enumeration' },
    });
  }

  /** @param {unknown} delta */
  function receive(delta) {
    desynchronized = !isDelta(delta);
    if (desynchronized) return void enumerate().catch(console.error);
    const text = JSON.stringify(delta);
    if (text === previous) return;
    previous = text;
    for (const { listener } of [...subscriptions]) {
      try {
        listener(/** @type {never} */ (delta));
      } catch (error) {
        console.error(error);
      }
    }
  }

  return {
    enumerate,
    desynchronized: () => desynchronized,
    subscribe(listener) {
      const subscription = { listener };
      if (subscriptions.add(subscription).size === 1) hot?.on(CATALOG_DELTA_EVENT, receive);
      return () => {
        if (subscriptions.delete(subscription) && subscriptions.size === 0) hot?.off(CATALOG_DELTA_EVENT, receive);
      };
    },
  };
};
