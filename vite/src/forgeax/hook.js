// Redirects every import of the engine's Pack plugin to plugin.js, and that module's own import to the original.
/** @import { ResolveFnOutput, ResolveHookContext } from 'node:module' */

const ENGINE_PLUGIN = '@forgeax/engine-vite-plugin-pack';
const REPLACEMENT = new URL('plugin.js', import.meta.url).href;

/** The original can be found only from inside the SDK, so the replacement's URL says who has imported it. */
const IMPORTER = `${REPLACEMENT}?importer=`;

/**
 * It never looks at what `next` gives, so it serves Node's synchronous and asynchronous hooks alike.
 * @template Output
 * @param {string} specifier
 * @param {ResolveHookContext} context
 * @param {(specifier: string, context: Partial<ResolveHookContext>) => Output} next
 * @returns {Output | ResolveFnOutput}
 */
export function resolve(specifier, context, next) {
  const { parentURL = '' } = context;
  if (specifier !== ENGINE_PLUGIN) return next(specifier, context);
  if (!parentURL.startsWith(IMPORTER)) return { url: IMPORTER + encodeURIComponent(parentURL), shortCircuit: true };
  return next(specifier, { ...context, parentURL: decodeURIComponent(parentURL.slice(IMPORTER.length)) });
}
