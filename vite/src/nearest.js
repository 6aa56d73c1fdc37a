import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

/**
 * Returns the nearest folder that holds a name, looking upward from an absolute path.
 * @type {(start: string, name: string) => string | undefined}
 */
export function nearestFolderWith(start, name) {
  if (existsSync(join(start, name))) return start;
  return dirname(start) === start ? undefined : nearestFolderWith(dirname(start), name);
}
