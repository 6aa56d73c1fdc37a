// The viewer of a scene, a mesh, a material or a clip. The server draws each frame, so it needs no GPU.
import type { Catalog } from '../catalog';
import type { Asset } from '../data';
import { make, update } from '../dom';
import { askJson, routeOf } from '../server';
import { adjust, type Choice, chosen, chosenNumber } from '../state';
import { count, joined, number } from '../words';
import { button, failureOf, labelled, menu, type Option, offer, Picture, slider } from './controls';
import { chosenOrbit, ORBIT_HELP, resetOrbit, steer } from './orbit';
import type { Viewer } from './viewer';

interface Facts {
  triangles: number;
  vertices: number;
  size: number[];
  gaps: string[];
  clip?: { seconds: number; moves: boolean };
}

const MAX_OPTIONS = 500;
/** The longest side of a frame in motion, which the server must draw many times a second, and of a still one. */
const MOVING_SIDE = 640;
const STILL_SIDE = 1200;
/** A frame is drawn again, smoothly, once nothing has moved for this long. */
const SETTLE_MS = 150;
const FRAME_MS = 30;

const optionsOf = (assets: Asset[], name: (asset: Asset) => string) =>
  assets.slice(0, MAX_OPTIONS).map((asset): Option => [asset.guid, name(asset)]);

/** Returns the clips that came with the models of a scene. */
function clipsFor(catalog: Catalog, scene: Asset): Asset[] {
  const paths = new Set(catalog.reach(scene).map((asset) => asset.path));
  return catalog.sortedBy('name').filter((asset) => asset.kind === 'animation-clip' && paths.has(asset.path));
}

/** Returns the scenes that a clip may move: those of its own file, and then any that has a skeleton. */
function scenesFor(catalog: Catalog, clip: Asset): Asset[] {
  const scenes = catalog.sortedBy('source').filter((asset) => asset.kind === 'scene' && !asset.lifecycle);
  const has = (scene: Asset, kind: string) => catalog.uses(scene).some((used) => used.kind === kind);
  const own = scenes.filter((scene) => scene.path === clip.path && has(scene, 'mesh'));
  return [...new Set([...own, ...scenes.filter((scene) => has(scene, 'skeleton'))])];
}

export class ModelViewer implements Viewer {
  readonly element: HTMLElement;
  readonly #picture = new Picture(`The cooked model. ${ORBIT_HELP}`);
  /** Chooses the clip of a scene, or the scene of a clip. */
  readonly #partner = menu((guid) => this.#choosePartner(guid));
  readonly #play = button('Play', () => this.#setPlaying(!this.#isPlaying));
  readonly #time = slider({ min: 0, max: 1, step: 0.01 }, (time) => this.#seek(time));
  readonly #clock = make('output');
  readonly #partnerControl: HTMLElement;
  readonly #transport = make('div', { class: 'controls' }, this.#play, labelled('Time', this.#time), this.#clock);
  readonly #notes = make('div');
  readonly #isClip: boolean;
  #catalog: Catalog | undefined;
  #asset: Asset;
  #facts: Facts | undefined;
  #isPlaying = false;
  /** Counts the times that playing began, so that only the latest loop goes on. */
  #run = 0;
  #settling: number | undefined;

  constructor(asset: Asset) {
    this.#asset = asset;
    this.#isClip = asset.kind === 'animation-clip';
    const { canvas, failure } = this.#picture;
    const reset = button('Reset view', () => {
      resetOrbit();
      void this.#draw();
    });
    this.#partnerControl = labelled(this.#isClip ? 'Model' : 'Clip', this.#partner);
    this.#transport.hidden = true;
    const controls = make('div', { class: 'controls' }, this.#partnerControl, reset);
    this.element = make('div', {}, controls, canvas, failure, this.#transport, this.#notes);
    canvas.className = 'stage';
    canvas.tabIndex = 0;
    steer(canvas, () => void this.#draw());
    new ResizeObserver(() => void this.#draw()).observe(canvas);
  }

  async show(catalog: Catalog, asset: Asset): Promise<void> {
    const isFirst = !this.#catalog;
    this.#catalog = catalog;
    this.#asset = asset;
    if (this.#isClip) {
      const scenes = optionsOf(scenesFor(catalog, asset), (scene) => scene.path);
      if (scenes.length === 0) throw new Error('no cooked model is there for it to move');
      offer(this.#partner, scenes, chosen('on'));
    } else {
      const clips = asset.kind === 'scene' ? optionsOf(clipsFor(catalog, asset), (clip) => clip.name) : [];
      offer(this.#partner, [['', 'At rest'], ...clips], chosen('clip'));
      this.#partnerControl.hidden = clips.length === 0;
    }
    await this.#load();
    if (isFirst && !chosen('time')) this.#startUnlessUnwelcome();
  }

  #route(name: string, parameters = {}): string {
    const partner = this.#catalog?.find(this.#partner.value);
    const [subject, clip] = this.#isClip ? [partner, this.#asset] : [this.#asset, partner];
    return routeOf(name, subject ?? this.#asset, {
      ...parameters,
      clip: clip?.guid ?? '',
      clipStamp: clip?.stamp ?? '',
    });
  }

  #choosePartner(guid: string): void {
    const choice: Choice = this.#isClip ? { on: guid } : { clip: guid };
    adjust({ ...choice, time: '' });
    this.#load().then(
      () => this.#startUnlessUnwelcome(),
      (error: Error) => update(this.#notes, make('p', { class: 'problem warning' }, failureOf(error))),
    );
  }

  async #load(): Promise<void> {
    const route = this.#route('facts');
    const facts = await askJson<Facts>(route);
    if (route !== this.#route('facts')) return;
    this.#facts = facts;
    this.#transport.hidden = !facts.clip;
    this.#time.max = String(facts.clip?.seconds ?? 0);
    this.#time.value = String(chosenNumber('time'));
    const gaps = [...facts.gaps];
    if (facts.triangles === 0) gaps.push('It has no mesh to draw.');
    if (facts.clip?.moves === false) gaps.push('The clip moves no part of this model.');
    const extent = facts.size.map((side) => Number(side.toPrecision(3))).join(' × ');
    const figures = `${count(facts.triangles, 'triangle')}, ${number(facts.vertices)} vertices, ${extent} units.`;
    const line = joined(' ', this.#asset.kind !== 'material' && figures, 'Studio light.');
    const warnings = gaps.map((gap) => make('p', { class: 'problem warning' }, gap));
    update(this.#notes, ...warnings, make('p', {}, line), make('p', {}, ORBIT_HELP));
    await this.#draw();
  }

  #startUnlessUnwelcome(): void {
    const hasLength = Boolean(this.#facts?.clip?.seconds);
    this.#setPlaying(hasLength && !matchMedia('(prefers-reduced-motion: reduce)').matches);
  }

  #seek(time: string): void {
    this.#setPlaying(false);
    adjust({ time });
  }

  #setPlaying(isPlaying: boolean): void {
    this.#isPlaying = isPlaying;
    this.#play.textContent = isPlaying ? 'Pause' : 'Play';
    // A link to a clip that is paused shows that moment, and one to a clip that plays has no time.
    adjust({ time: isPlaying || !this.#facts?.clip ? '' : this.#time.value });
    void (isPlaying ? this.#loop(++this.#run) : this.#draw());
  }

  async #loop(run: number): Promise<void> {
    const start = performance.now() - 1000 * this.#time.valueAsNumber;
    while (this.#isPlaying && run === this.#run && this.element.isConnected) {
      this.#time.value = String(((performance.now() - start) / 1000) % (this.#facts?.clip?.seconds || 1));
      await Promise.all([this.#draw(), new Promise((resolve) => setTimeout(resolve, FRAME_MS))]);
      if (!this.#picture.failure.hidden) this.#setPlaying(false);
      // This also holds the loop while the tab is hidden.
      await new Promise(requestAnimationFrame);
    }
  }

  async #draw(): Promise<void> {
    window.clearTimeout(this.#settling);
    if (!this.#facts || !this.element.isConnected) return;
    this.#clock.value = `${this.#time.valueAsNumber.toFixed(2)} of ${this.#facts.clip?.seconds.toFixed(2)} s`;
    await this.#picture.show(this.#frame(MOVING_SIDE));
    window.clearTimeout(this.#settling);
    if (this.#isPlaying) return;
    this.#settling = window.setTimeout(() => {
      if (this.element.isConnected) void this.#picture.show(this.#frame(STILL_SIDE, { smooth: 1 }));
    }, SETTLE_MS);
  }

  #frame(longestSide: number, more = {}): string {
    const { clientWidth, clientHeight } = this.#picture.canvas;
    const scale = Math.min(devicePixelRatio, longestSide / Math.max(clientWidth, clientHeight, 1));
    const size = { width: Math.round(clientWidth * scale), height: Math.round(clientHeight * scale) };
    return this.#route('frame', { ...size, ...chosenOrbit(), time: this.#time.value, ...more });
  }
}
