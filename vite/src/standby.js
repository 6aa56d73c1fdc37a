// Tells the engine's own importers from a project's. packcook's are far quicker than the engine's, so those only stand
// by for what packcook cannot import.
//
// A host passes both sorts in one list, and the engine moves its importers between modules from release to release.
// So an importer is known by the npm package in which its code lies, which only V8's inspector can tell.
/** @import { Importer } from '../types/index.js' */
import { readFileSync } from 'node:fs';
import { Session } from 'node:inspector/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { nearestFolderWith } from './nearest.js';

/** The tooling's own importers only forward to those of the project, which run in another process. */
const ENGINE_PACKAGE = /^@forgeax\/engine(?!-devkit$)(-|$)/;

/** The inspector can only be given a value by an expression. */
const HANDOVER = 'packcook: functions to locate';

/**
 * Returns the URL of the module that defines each function. One that is bound or native has none.
 * @type {(functions: unknown[]) => Promise<(string | undefined)[]>}
 */
async function modulesOf(functions) {
  const session = new Session();
  session.connect();
  try {
    const urls = new Map();
    session.on('Debugger.scriptParsed', ({ params }) => urls.set(params.scriptId, params.url));
    await session.post('Debugger.enable');
    /** @param {unknown} code */
    const locate = async (code) => {
      Reflect.set(globalThis, Symbol.for(HANDOVER), code);
      const expression = `globalThis[Symbol.for('${HANDOVER}')]`;
      const { objectId } = (await session.post('Runtime.evaluate', { expression })).result;
      if (objectId === undefined) return undefined;
      const { internalProperties } = await session.post('Runtime.getProperties', { objectId });
      const location = internalProperties?.find(({ name }) => name === '[[FunctionLocation]]');
      return urls.get(location?.value?.value?.scriptId);
    };
    return await Promise.all(functions.map(locate));
  } finally {
    Reflect.deleteProperty(globalThis, Symbol.for(HANDOVER));
    session.disconnect();
  }
}

/** @param {string | undefined} url */
function isOfEngine(url) {
  const folder = url?.startsWith('file:') && nearestFolderWith(fileURLToPath(url), 'package.json');
  if (!folder) return false;
  const manifest = readFileSync(join(folder, 'package.json'), 'utf8');
  return ENGINE_PACKAGE.test(JSON.parse(manifest.trimStart()).name);
}

/**
 * Returns the importers, with the engine's marked as standbys and put first, so that a project's own of one key holds.
 * @type {(importers: readonly Importer[]) => Promise<Importer[]>}
 */
export async function withStandbys(importers) {
  if (importers.length === 0) return [];
  const modules = await modulesOf(importers.map((importer) => importer.import));
  const engines = importers.filter((importer, position) => importer.standby ?? isOfEngine(modules[position]));
  const marked = engines.map((importer) => (importer.standby ? importer : { ...importer, standby: true }));
  return [...marked, ...importers.filter((importer) => !engines.includes(importer))];
}
