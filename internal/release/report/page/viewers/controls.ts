// The parts that the viewers are made of.
import { make } from '../dom';
import { ask } from '../server';

export const failureOf = (error: Error) => `This cannot be shown: ${error.message}.`;

export const labelled = (text: string, control: HTMLElement) => make('label', {}, make('span', {}, text), control);

export function button(text: string, onClick: () => void): HTMLButtonElement {
  const element = make('button', { type: 'button', class: 'button' }, text);
  element.addEventListener('click', onClick);
  return element;
}

export type Option = [value: string, text: string];

export function menu(onChange: (value: string) => void): HTMLSelectElement {
  const element = make('select');
  element.addEventListener('change', () => onChange(element.value));
  return element;
}

/** Fills a menu, and chooses a value if it has that one, or else its first. */
export function offer(element: HTMLSelectElement, options: Option[], value: string): void {
  element.replaceChildren(...options.map(([own, text]) => make('option', { value: own }, text)));
  element.value = value;
  element.selectedIndex = Math.max(element.selectedIndex, 0);
}

export function slider(range: { min: number; max: number; step: number }, onInput: (value: string) => void) {
  const element = make('input', { type: 'range', ...range });
  element.addEventListener('input', () => onInput(element.value));
  return element;
}

/** Calls back with each move, in pixels, of a pointer that is held down on an element. */
export function onDrag(element: HTMLElement, move: (right: number, down: number, event: PointerEvent) => void): void {
  let last: PointerEvent | undefined;
  element.addEventListener('pointerdown', (event) => {
    element.setPointerCapture(event.pointerId);
    last = event;
  });
  element.addEventListener('pointermove', (event) => {
    if (last?.pointerId !== event.pointerId) return;
    move(event.clientX - last.clientX, event.clientY - last.clientY, event);
    last = event;
  });
  element.addEventListener('lostpointercapture', () => {
    last = undefined;
  });
}

/** A picture that the server makes. It has one request under way at most, and skips those that are overtaken. */
export class Picture {
  readonly canvas: HTMLCanvasElement;
  /** Says why the last picture did not come. */
  readonly failure = make('p', { class: 'problem warning', hidden: true });
  #wanted = '';
  #shown = '';
  #loading: Promise<void> | undefined;

  constructor(label: string) {
    this.canvas = make('canvas', { role: 'img', 'aria-label': label, width: 1, height: 1 });
  }

  /** Resolves once the last picture that was asked for is drawn, or has failed. */
  show(url: string): Promise<void> {
    this.#wanted = url;
    if (url !== this.#shown) this.#loading ??= this.#catchUp();
    return this.#loading ?? Promise.resolve();
  }

  async #catchUp(): Promise<void> {
    this.canvas.setAttribute('aria-busy', 'true');
    while (this.#shown !== this.#wanted) {
      this.#shown = this.#wanted;
      const error = await this.#draw(this.#shown).catch((thrown: Error) => thrown);
      this.failure.hidden = !error;
      this.failure.textContent = error ? failureOf(error) : '';
      // The last picture must not pass for this one.
      if (error) this.canvas.width = 1;
    }
    this.canvas.setAttribute('aria-busy', 'false');
    this.#loading = undefined;
  }

  async #draw(url: string): Promise<undefined> {
    const bitmap = await createImageBitmap(await (await ask(url)).blob());
    this.canvas.width = bitmap.width;
    this.canvas.height = bitmap.height;
    this.canvas.getContext('2d')?.drawImage(bitmap, 0, 0);
    bitmap.close();
  }
}
