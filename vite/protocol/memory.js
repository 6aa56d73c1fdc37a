// Sorts the notes of a plugin's requests into those of one cook, and those of the plugin as a whole.
//
// A file that a cook reads through its context, or lists in sourceDependencies, belongs to that cook alone. The plugin
// may remember anything else from one cook to the next, so every later result depends on it.
/** @import { Finding, Note } from './notes.js' */
/** @import { Frame } from './wire.js' */
import { dirname, parse, relative, resolve, sep } from 'node:path';

/** @param {Finding} finding */
const keyOf = ({ ask, file, name, witness }) => [ask, file ?? name, witness].join('\0');

/** The notes of one request. */
export class Notebook {
  /** @type {Map<string, Finding>} */
  findings = new Map();
  /** @type {Set<string>} The files and folders that the plugin wrote or removed. */
  written = new Set();
  /** @type {Set<string>} The files in the cook's sourceDependencies. */
  listed = new Set();
  /** @type {Set<string>} The files that the cook read through its context, which are in its key already. */
  viaContext = new Set();
  /** @type {string | undefined} The first thing that the plugin did which cannot be recorded. */
  unrecorded;

  /** @param {Note} note */
  take = ({ finding, written, unrecorded }) => {
    if (finding && !this.findings.get(keyOf(finding))?.keptByNode) this.findings.set(keyOf(finding), finding);
    if (written) this.written.add(written);
    this.unrecorded ??= unrecorded;
  };
}

/** All that a plugin may remember. It only grows, so packcook needs only what is new to it. */
export class Memory {
  #project;
  /** @type {Frame[]} */
  #log = [];
  #logged = new Set();
  #written = new Set();
  /** @type {Map<string, string | undefined>} The witness of each file from when the plugin last read it. */
  #lastRead = new Map();

  /** @param {string} project */
  constructor(project) {
    this.#project = project;
  }

  /**
   * Remembers the findings of a notebook that do not belong to its cook, and returns those that do.
   * @type {(notebook: Notebook) => Frame[]}
   */
  absorb({ findings, written, listed, viaContext }) {
    for (const file of written) this.#written.add(file);
    const itsOwn = [];
    const unread = new Set([...listed].filter((file) => !viaContext.has(file)));
    for (const [key, finding] of findings) {
      const { ask, file = '', witness, keptByNode } = finding;
      if (ask === 'content' || ask === 'bytes') {
        unread.delete(file);
        this.#lastRead.set(file, witness);
      }
      if (this.#wasWritten(file)) continue;
      const isClaimed = listed.has(file) || viaContext.has(file);
      if (isClaimed && !keptByNode) {
        itsOwn.push(this.#spell(finding));
      } else if (!this.#logged.has(key)) {
        this.#logged.add(key);
        this.#log.push(this.#spell(finding));
      }
    }
    // A listed file may have been read by other means, or in an earlier cook.
    for (const file of unread) itsOwn.push(this.#spell({ ask: 'content', file, witness: this.#lastRead.get(file) }));
    return itsOwn;
  }

  /**
   * Returns the fields that tell packcook what a request has learned.
   * @type {(request: Frame, notebook: Notebook) => Frame}
   */
  report(request, notebook) {
    const found = this.absorb(notebook);
    const remembered = this.#log.slice(Number(request.remembered ?? 0));
    return { found, remembered, unrecorded: notebook.unrecorded };
  }

  /** @param {string} file */
  #wasWritten(file) {
    if (this.#written.size === 0) return false;
    for (let at = file; at !== dirname(at); at = dirname(at)) {
      if (this.#written.has(at)) return true;
    }
    return false;
  }

  /** @param {Finding} finding */
  #spell({ ask, file, name, witness }) {
    return { ask, name: file === undefined ? name : this.#pathOf(file), witness };
  }

  /**
   * A file that shares a folder with the project moves with it, as in a monorepo. Any other is the machine's.
   * @param {string} file
   */
  #pathOf(file) {
    const { root } = parse(this.#project);
    const [top = ''] = this.#project.slice(root.length).split(sep);
    const isNear = (file + sep).startsWith(resolve(root, top) + (top ? sep : ''));
    const path = isNear ? relative(this.#project, file) || '.' : file;
    return path.replaceAll(sep, '/');
  }
}
