// The viewer of a font: a line of the reader's own text, drawn from the cooked atlas.
import type { Catalog } from '../catalog';
import type { Asset } from '../data';
import { make } from '../dom';
import { askJson, routeOf } from '../server';
import { adjust, type Choice, chosen, chosenNumber } from '../state';
import { count, joined } from '../words';
import { labelled, Picture, slider } from './controls';
import type { Viewer } from './viewer';

const PANGRAM = 'Sphinx of black quartz, judge my vow.';

export class FontViewer implements Viewer {
  readonly element: HTMLElement;
  readonly #picture = new Picture('The text in the cooked font');
  readonly #text = make('input', { type: 'text', maxlength: 200, spellcheck: 'false' });
  readonly #height = slider({ min: 8, max: 240, step: 2 }, (height) => this.#choose({ height }));
  readonly #note = make('p');
  #asset: Asset;
  #characters = new Set<string>();

  constructor(asset: Asset) {
    this.#asset = asset;
    this.#text.addEventListener('input', () => this.#choose({ text: this.#text.value }));
    const controls = make('div', { class: 'controls' }, labelled('Text', this.#text), labelled('Size', this.#height));
    const line = make('div', { class: 'line', tabindex: 0 }, this.#picture.canvas);
    this.element = make('div', {}, controls, line, this.#picture.failure, this.#note);
  }

  async show(_: Catalog, asset: Asset): Promise<void> {
    this.#asset = asset;
    const { characters } = await askJson<{ characters: string }>(routeOf('facts', asset));
    this.#characters = new Set(characters);
    const sample = this.#lacking(PANGRAM).length > 0 ? [...characters].slice(0, PANGRAM.length).join('') : PANGRAM;
    this.#text.value = chosen('text') || sample;
    this.#height.value = String(chosenNumber('height', 28));
    await this.#draw();
  }

  #lacking(text: string): string[] {
    return [...new Set(text)].filter((character) => !this.#characters.has(character));
  }

  #choose(choice: Choice): void {
    adjust(choice);
    void this.#draw();
  }

  #draw(): Promise<void> {
    const lacking = this.#lacking(this.#text.value).map((character) => `“${character}”`);
    this.#note.textContent = joined(
      ' ',
      `A line of ${this.#height.value} pixels. The font has ${count(this.#characters.size, 'character')}.`,
      lacking.length > 0 && `It lacks ${lacking.join(', ')}.`,
    );
    return this.#picture.show(routeOf('text', this.#asset, { text: this.#text.value, height: this.#height.value }));
  }
}
