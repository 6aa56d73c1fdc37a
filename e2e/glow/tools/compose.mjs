import { readdirSync, readFileSync } from 'node:fs';

/**
 * Joins a WGSL module and all that it imports.
 * @param {string} folder
 * @param {string} root The module's id.
 * @returns {string}
 */
export function compose(folder, root) {
  const texts = readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`, 'utf8'));
  const modules = new Map(texts.map((text) => [/^#define_import_path (\S+)/m.exec(text)?.[1], text]));
  const needed = new Set([root]);
  let program = '';
  for (const id of needed) {
    const text = modules.get(id);
    if (text === undefined) throw new Error(`no module ${id} in ${folder}`);
    for (const [, imported = ''] of text.matchAll(/^#import (\S+)::\w+/gm)) needed.add(imported);
    program = text.replace(/^#.*\n/gm, '') + program;
  }
  return program;
}
