// Copies the Pack files of a build into one of Vite's outputs, with work that follows the change.
//
// Vite empties its output at every build. So the files that the last delivery left there are set aside meanwhile, if
// they are still wanted and nobody has touched them. They are named by their content, so nothing else can outdate one.
import fs from 'node:fs';
import { dirname, join, sep } from 'node:path';

/** @param {string} folder */
const namesIn = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder) : []);

/** @type {(names: string[], from: string, to: string) => void} */
function move(names, from, to) {
  for (const name of names) fs.renameSync(join(from, name), join(to, name));
}

export class Delivery {
  #source;
  #destination;
  /** A file that has the destination of the last delivery, and is as old as its end. */
  #receipt;
  #aside;
  /** @type {Set<string> | undefined} The files that are set aside, while any are. */
  #kept;

  /**
   * @param {string} source The folder of the Pack files.
   * @param {string} destination
   * @param {string} scratch A folder that outlasts the build.
   */
  constructor(source, destination, scratch) {
    this.#source = source;
    this.#destination = destination;
    this.#receipt = join(scratch, 'delivered');
    this.#aside = join(scratch, `aside-${crypto.randomUUID()}`);
  }

  /** Returns the files of the source that the destination has as they were delivered. */
  #findIntact() {
    const receipt = fs.statSync(this.#receipt, { throwIfNoEntry: false });
    if (!receipt || fs.readFileSync(this.#receipt, 'utf8') !== this.#destination) return new Set();
    const isIntact = (/** @type {string} */ name) => {
      const file = fs.lstatSync(this.#destination + sep + name, { throwIfNoEntry: false });
      return file !== undefined && file.ctimeMs <= receipt.mtimeMs;
    };
    return new Set(namesIn(this.#source).filter(isIntact));
  }

  /** Call it just before Vite empties its output. Whatever is not kept stays there, for Vite to delete. */
  setAside() {
    const folder = fs.lstatSync(this.#destination, { throwIfNoEntry: false });
    const canMove = folder?.isDirectory() && folder.dev === fs.statSync(dirname(this.#aside)).dev;
    const kept = canMove ? this.#findIntact() : new Set();
    if (kept.size === 0) return;
    fs.renameSync(this.#destination, this.#aside);
    fs.mkdirSync(this.#destination);
    const others = namesIn(this.#aside).filter((name) => !kept.has(name));
    move(others, this.#aside, this.#destination);
    this.#kept = kept;
  }

  /** Puts back what was set aside. Call it also if the build fails. */
  putBack() {
    if (!this.#kept) return;
    fs.mkdirSync(this.#destination, { recursive: true });
    move(namesIn(this.#destination), this.#destination, this.#aside); // Vite has copied its public folder by now.
    fs.rmdirSync(this.#destination);
    fs.renameSync(this.#aside, this.#destination);
    this.#kept = undefined;
  }

  /** Gives the destination every file of the source. */
  complete() {
    const intact = this.#kept ?? this.#findIntact();
    this.putBack();
    const missing = namesIn(this.#source).filter((name) => !intact.has(name));
    if (missing.length > 0) fs.mkdirSync(this.#destination, { recursive: true });
    for (const name of missing) {
      fs.copyFileSync(this.#source + sep + name, this.#destination + sep + name, fs.constants.COPYFILE_FICLONE);
    }
    fs.writeFileSync(this.#receipt, this.#destination);
  }
}
