// Records which processes have used the redirected plugin, as one empty file for each, named by its id.
//
// A daemon outlives the command that started it, and a second `dev start` only reports that daemon. So the records are
// files of the game, and one counts for as long as its process runs.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const VARIABLE = 'PACKCOOK_FORGEAX_USES';

/** @param {number} id */
function isRunning(id) {
  try {
    return process.kill(id, 0); // This signal only asks.
  } catch {
    return false;
  }
}

export class Uses {
  #folder;

  /** @param {string} folder */
  constructor(folder) {
    this.#folder = folder;
  }

  /** Records this process, for the command that it descends from. */
  static record() {
    const folder = process.env[VARIABLE];
    if (!folder) return;
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, String(process.pid)), '');
  }

  /** Returns what a child process needs in order to record itself. */
  environment() {
    return { [VARIABLE]: this.#folder };
  }

  #ids() {
    return existsSync(this.#folder) ? readdirSync(this.#folder).filter((name) => /^\d+$/.test(name)) : [];
  }

  dropEnded() {
    const ended = this.#ids().filter((id) => !isRunning(Number(id)));
    for (const id of ended) rmSync(join(this.#folder, id), { force: true });
  }

  any() {
    return this.#ids().length > 0;
  }
}
