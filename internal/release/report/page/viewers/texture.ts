// The viewer of a texture, beside its source, and of a sky.
import type { Catalog } from '../catalog';
import type { Asset } from '../data';
import { make } from '../dom';
import { askJson, routeOf } from '../server';
import { adjust, type Choice, chosen, chosenNumber } from '../state';
import { joined, loss } from '../words';
import { labelled, menu, type Option, offer, slider } from './controls';
import { Panes } from './panes';
import type { Viewer } from './viewer';

interface Facts {
  width: number;
  height: number;
  /** The levels after the stored ones are those that the runtime makes. */
  levels: number;
  stored: number;
}

/** The source's own size, and the error of the largest level against the source at that level's size. */
interface Measurement {
  width: number;
  height: number;
  loss: { psnr?: number; maxError: number };
}

const CHANNELS: Option[] = ['rgba', 'rgb', 'r', 'g', 'b', 'a'].map((name) => [name, name.toUpperCase()]);
const SCALES = [0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32];
const COMPARISONS: Option[] = [
  ['nothing', 'Nothing'],
  ['source', 'Source'],
  ['difference', 'Difference'],
];

export class TextureViewer implements Viewer {
  readonly element: HTMLElement;
  readonly #panes = new Panes();
  readonly #channels = menu((channels) => this.#choose({ channels }));
  readonly #mip = menu((mip) => this.#choose({ mip }));
  readonly #scale = menu((scale) => this.#choose({ scale }));
  readonly #compare = menu((compare) => this.#choose({ compare }));
  readonly #stops = slider({ min: -8, max: 8, step: 0.5 }, (stops) => this.#choose({ stops }));
  readonly #note = make('p');
  #asset: Asset;
  #facts: Facts = { width: 1, height: 1, levels: 1, stored: 1 };
  #measurement: Promise<Measurement | undefined> | undefined;

  constructor(asset: Asset) {
    this.#asset = asset;
    const forTexture = [
      labelled('Channels', this.#channels),
      labelled('Mip', this.#mip),
      asset.isImported && labelled('Beside', this.#compare),
    ];
    const own = this.#isSky ? [labelled('Exposure', this.#stops)] : forTexture;
    const controls = make('div', { class: 'controls' }, labelled('Zoom', this.#scale), ...own);
    this.element = make('div', {}, controls, this.#panes.element, this.#note);
    this.#panes.element.addEventListener('wheel', (event) => this.#onWheel(event), { passive: false });
  }

  get #isSky(): boolean {
    return this.#asset.kind === 'equirect';
  }

  async show(_: Catalog, asset: Asset): Promise<void> {
    this.#asset = asset;
    this.#measurement = undefined;
    this.#facts = await askJson<Facts>(routeOf('facts', asset));
    const levels = Array.from({ length: this.#facts.levels }, (_, mip): Option => [String(mip), this.#sizeOf(mip)]);
    const scales = SCALES.map((scale): Option => [String(scale), `${100 * scale}%`]);
    const isCompressed = !asset.encoding?.startsWith('raw');
    offer(this.#channels, CHANNELS, chosen('channels'));
    offer(this.#mip, levels, chosen('mip'));
    offer(this.#scale, [['', 'Fit'], ...scales], chosen('scale'));
    offer(this.#compare, COMPARISONS, chosen('compare') || (isCompressed && asset.isImported ? 'source' : ''));
    this.#stops.value = String(chosenNumber('stops'));
    await this.#draw();
  }

  #sizeOf(mip: number): string {
    return `${Math.max(this.#facts.width >> mip, 1)}×${Math.max(this.#facts.height >> mip, 1)}`;
  }

  #choose(choice: Choice): void {
    adjust(choice);
    void this.#draw();
  }

  #onWheel(event: WheelEvent): void {
    event.preventDefault();
    const now = this.#panes.scale;
    const next = event.deltaY < 0 ? SCALES.find((scale) => scale > now) : SCALES.findLast((scale) => scale < now);
    if (!next || event.deltaY === 0) return;
    this.#scale.value = String(next);
    this.#choose({ scale: this.#scale.value });
  }

  async #draw(): Promise<void> {
    const { reference, cooked } = this.#panes;
    const asset = this.#asset;
    const level = Number(this.#mip.value);
    const comparison = this.#compare.value;
    const parameters = { level, channels: this.#channels.value, stops: this.#stops.value };
    reference.element.hidden = comparison === 'nothing';
    reference.caption.textContent = comparison === 'source' ? 'Source' : 'Difference, 8 times as strong';
    cooked.caption.textContent = joined(
      ', ',
      `Cooked: ${this.#sizeOf(level)} ${asset.encoding}`,
      level >= this.#facts.stored && 'about as the runtime makes this mip',
      this.#isSky && `tone-mapped at ${this.#stops.value} stops`,
    );
    this.#panes.magnify(this.#facts, Number(this.#scale.value));
    // A small level is shown as large as the first, and its texels should then be sharp.
    this.#panes.element.classList.toggle('sharp', this.#panes.scale * 2 ** level >= 1);
    await cooked.picture.show(routeOf('texture', asset, parameters));
    if (comparison === 'nothing') {
      this.#note.textContent = '';
      return;
    }
    await reference.picture.show(routeOf('texture', asset, { ...parameters, of: comparison }));
    // If there is no source, the pane beside the cooked one says why.
    this.#measurement ??= askJson<Measurement>(routeOf('loss', asset)).catch(() => undefined);
    this.#note.textContent = this.#describe(await this.#measurement);
  }

  #describe(measurement: Measurement | undefined): string {
    if (!measurement) return '';
    const sourceSize = `${measurement.width}×${measurement.height}`;
    const resized =
      sourceSize !== this.#sizeOf(0) && `The source is ${sourceSize}, and is compared at the cooked size.`;
    return joined(' ', `Error of the largest mip, in all channels: ${loss(measurement.loss)}.`, resized);
  }
}
