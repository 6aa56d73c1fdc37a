// Pictures side by side that are magnified and scrolled as one.
import { make } from '../dom';
import { onDrag, Picture } from './controls';

class Pane {
  readonly picture: Picture;
  readonly caption = make('figcaption');
  readonly window: HTMLElement;
  readonly element: HTMLElement;

  constructor(label: string) {
    this.picture = new Picture(label);
    this.picture.canvas.className = 'checkered';
    const attributes = { class: 'window', tabindex: 0, role: 'group', 'aria-label': `${label}; the arrows scroll it` };
    this.window = make('div', attributes, this.picture.canvas);
    this.element = make('figure', {}, this.caption, this.window, this.picture.failure);
  }
}

export class Panes {
  readonly reference = new Pane('The picture to compare with');
  readonly cooked = new Pane('The cooked picture');
  readonly element = make('div', { class: 'panes' }, this.reference.element, this.cooked.element);
  #size = { width: 1, height: 1 };
  /** The pixels for each texel of the largest level, or 0 to fit. */
  #scale = 0;

  constructor() {
    for (const { window: own } of [this.reference, this.cooked]) {
      const other = (own === this.cooked.window ? this.reference : this.cooked).window;
      own.addEventListener('scroll', () => other.scrollTo(own.scrollLeft, own.scrollTop));
      onDrag(own, (right, down) => own.scrollBy(-right, -down));
    }
    new ResizeObserver(() => this.#resize()).observe(this.cooked.window);
  }

  /** The pixels for each texel that are in effect. */
  get scale(): number {
    const { offsetWidth, offsetHeight } = this.cooked.window;
    return this.#scale || Math.min(offsetWidth / this.#size.width, offsetHeight / this.#size.height);
  }

  /** Magnifies the pictures, and keeps the point that is in the middle there. */
  magnify(size: { width: number; height: number }, scale: number): void {
    const view = this.cooked.window;
    const across = (view.scrollLeft + view.clientWidth / 2) / view.scrollWidth;
    const down = (view.scrollTop + view.clientHeight / 2) / view.scrollHeight;
    this.#size = size;
    this.#scale = scale;
    this.#resize();
    for (const { window: own } of [this.reference, this.cooked]) {
      own.scrollTo(across * view.scrollWidth - view.clientWidth / 2, down * view.scrollHeight - view.clientHeight / 2);
    }
  }

  #resize(): void {
    const { scale } = this;
    for (const { picture } of [this.reference, this.cooked]) {
      picture.canvas.style.width = `${Math.floor(this.#size.width * scale)}px`;
      picture.canvas.style.height = `${Math.floor(this.#size.height * scale)}px`;
    }
  }
}
