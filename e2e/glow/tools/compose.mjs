import { readFileSync } from 'node:fs';

/**
 * Joins a WGSL module and all that it imports. The module `game::light` is in the file `light.wgsl`.
 * @param {string} folder
 * @param {string} root The module's id.
 * @returns {{ text: string, files: string[] }}
 */
export function compose(folder, root) {
  const needed = new Set([root]);
  const files = [];
  let text = '';
  for (const id of needed) {
    const file = `${folder}/${id.split('::').at(-1)}.wgsl`;
    const module = readFileSync(file, 'utf8');
    for (const [, imported = ''] of module.matchAll(/^#import (\S+)::\w+/gm)) needed.add(imported);
    files.push(file);
    text = module.replace(/^#.*\n/gm, '') + text;
  }
  return { text, files };
}
