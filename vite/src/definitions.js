// Reads what the engine's tooling needs in order to bundle the programs of plugin assets.
/** @import { CatalogEntry, PluginDefinition } from '../types/index.js' */
/** @import { BodyReader } from './names.js' */
import { misconfigured } from './errors.js';

/**
 * @typedef {PluginDefinition['definition']} Definition
 * @typedef {Definition['evidence']['publication']} Publication
 * @typedef {Publication & { assets?: { guid: string, payload: Definition['asset'], refs?: string[] }[] }} Body
 */

/** @type {(row: CatalogEntry, body: Body) => PluginDefinition} */
function definitionOf({ guid, sourcePath }, { assets, scopeId, generation, digest, outputSetDigest }) {
  const entry = assets?.find((asset) => asset.guid === guid);
  if (!entry) {
    throw misconfigured(`the plugin ${guid} of ${sourcePath} is not published`, {
      expected: 'a body for each plugin asset',
      actual: 'none',
      hint: 'repair its declaration, and try again',
    });
  }
  const publication = { scopeId, generation, digest, outputSetDigest };
  const definition = {
    guid,
    asset: entry.payload,
    evidence: { kind: /** @type {const} */ ('publication'), publication },
  };
  return { definition, sourcePath, refs: entry.refs ?? [] };
}

/** @type {(rows: readonly CatalogEntry[], readBody: BodyReader) => Promise<PluginDefinition[]>} */
export async function pluginDefinitions(rows, readBody) {
  const bodies = new Map();
  const definitions = [];
  for (const row of rows.filter(({ kind }) => kind === 'plugin')) {
    if (!bodies.has(row.packageUrl)) bodies.set(row.packageUrl, await readBody(row.packageUrl));
    definitions.push(definitionOf(row, bodies.get(row.packageUrl)));
  }
  return definitions;
}
