// The browser's side of the Catalog. It imports nothing, so a page loads none of the plugin's Node code.
/** @import * as Api from '../types/catalog-client.js' */

/** @type {typeof Api.CATALOG_DELTA_EVENT} */
export const CATALOG_DELTA_EVENT = 'forgeax:catalog-delta';

/** @param {unknown} value */
const isText = (value) => typeof value === 'string' && value !== '';

/** @param {readonly string[]} guids */
const areDistinct = (guids) => new Set(guids.map((guid) => guid.toLowerCase())).size === guids.length;

/** @param {NonNullable<Api.CatalogEntry['revision']>} revision */
function isRevision(revision) {
  if (!isText(revision?.digest) || !isText(revision.rootId)) return false;
  return Number.isSafeInteger(revision.observedAt) && revision.observedAt >= 0;
}

/** @param {Api.CatalogEntry} row */
function isRow(row) {
  const required = [row?.guid, row?.packageUrl, row?.kind, row?.sourcePath];
  return required.every(isText) && (row.revision === undefined || isRevision(row.revision));
}

/** @param {readonly Api.CatalogEntry[]} rows */
const areRows = (rows) => Array.isArray(rows) && rows.every(isRow) && areDistinct(rows.map((row) => row.guid));

/**
 * A delta has both a scope and a generation, or neither.
 * @param {Api.CatalogDelta} delta
 */
function isScoped({ scopeId, generation }) {
  if (scopeId === undefined) return generation === undefined;
  return isText(scopeId) && Number.isSafeInteger(generation);
}

/**
 * A degraded delta changes no row, and says what is wrong.
 * @param {Api.CatalogDelta} delta
 */
function hasValidAuthority({ authority, diagnostics, added, changed, removed }) {
  if (authority === undefined || authority === 'authoritative') return true;
  const changesNothing = added.length + changed.length + removed.length === 0;
  return authority === 'degraded' && changesNothing && Array.isArray(diagnostics) && diagnostics.length > 0;
}

/** @param {unknown} value */
function isDelta(value) {
  const delta = /** @type {Api.CatalogDelta} */ (value ?? {});
  const { added, changed, removed } = delta;
  if (![added, changed, removed].every(Array.isArray)) return false;
  const listsAreValid = areRows([...added, ...changed]) && removed.every(isText) && areDistinct(removed);
  return listsAreValid && isScoped(delta) && hasValidAuthority(delta);
}

function malformedCatalog() {
  const expected = 'Catalog rows, each with its own guid, a packageUrl, a kind and a sourcePath';
  return Object.assign(new Error(`expected ${expected}`), {
    code: 'route-failed',
    expected,
    hint: 'repair the Catalog, and enumerate it again',
    detail: { stage: 'route', subject: 'catalog-enumeration' },
  });
}

/** @type {typeof Api.createCatalogClient} */
export const createCatalogClient = (readRows, hot) => {
  /** @type {Set<{ listener(delta: never): void }>} One function may subscribe twice, so each has a wrapper. */
  const subscriptions = new Set();
  let desynchronized = false;
  /** The text of the last delta, so that one which arrives twice is passed on once. */
  let previous = '';

  async function enumerate() {
    const rows = await readRows();
    desynchronized = !areRows(/** @type {readonly Api.CatalogEntry[]} */ (rows));
    if (desynchronized) throw malformedCatalog();
    return rows;
  }

  /** @param {unknown} delta */
  function receive(delta) {
    desynchronized = !isDelta(delta);
    if (desynchronized) {
      enumerate().catch(console.error);
      return;
    }
    const text = JSON.stringify(delta);
    if (text === previous) return;
    previous = text;
    for (const { listener } of [...subscriptions]) {
      try {
        listener(/** @type {never} */ (delta));
      } catch (error) {
        console.error(error); // One listener's fault must not keep the delta from the others.
      }
    }
  }

  return {
    enumerate,
    desynchronized: () => desynchronized,
    subscribe(listener) {
      const subscription = { listener };
      subscriptions.add(subscription);
      if (subscriptions.size === 1) hot?.on(CATALOG_DELTA_EVENT, receive);
      return () => {
        const wasSubscribed = subscriptions.delete(subscription);
        if (wasSubscribed && subscriptions.size === 0) hot?.off(CATALOG_DELTA_EVENT, receive);
      };
    },
  };
};
