// The player of a sound. The browser decodes the cooked file, as it does for the game.
import type { Catalog } from '../catalog';
import type { Asset } from '../data';
import { make } from '../dom';
import { routeOf } from '../server';
import type { Viewer } from './viewer';

export class SoundViewer implements Viewer {
  readonly #player = make('audio', { controls: '', preload: 'metadata', 'aria-label': 'The cooked sound' });
  readonly #note = make('p');
  readonly element = make('div', {}, this.#player, this.#note);

  constructor() {
    this.#player.addEventListener('durationchange', () => {
      const { duration } = this.#player;
      this.#note.textContent = Number.isFinite(duration) ? `${duration.toFixed(2)} seconds.` : '';
    });
    this.#player.addEventListener('error', () => {
      this.#note.textContent = 'This browser cannot play the sound.';
    });
  }

  async show(_: Catalog, asset: Asset): Promise<void> {
    this.#player.src = routeOf('sound', asset);
  }
}
