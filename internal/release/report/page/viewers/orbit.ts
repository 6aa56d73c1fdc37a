// Turns, moves and magnifies a model by pointer and by keyboard. The orbit itself is in the URL.
import { adjust, chosenNumber } from '../state';
import { onDrag } from './controls';

export const ORBIT_HELP = 'Drag or arrows: turn. With Shift: move. Wheel, + or −: zoom.';

const DEGREES_PER_PIXEL = 0.5;
const PIXELS_PER_KEY = 30;
const ZOOM_STEP = 1.2;
const ARROWS: Record<string, [right: number, down: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
const ZOOM_KEYS: Record<string, number> = { '+': 1, '=': 1, '-': -1 };

/** Returns the parameters of a frame. raster.Orbit describes them. */
export const chosenOrbit = () => ({
  yaw: chosenNumber('yaw', 30),
  pitch: chosenNumber('pitch', 20),
  zoom: chosenNumber('zoom', 1),
  right: chosenNumber('right'),
  up: chosenNumber('up'),
});

export const resetOrbit = () => adjust({ yaw: '', pitch: '', zoom: '', right: '', up: '' });

const within = (value: number, least: number, most: number) =>
  String(Number(Math.min(Math.max(value, least), most).toFixed(3)));

export function steer(element: HTMLElement, onMove: () => void): void {
  const drag = (right: number, down: number, { shiftKey }: { shiftKey: boolean }) => {
    const now = chosenOrbit();
    const radiiPerPixel = 2 / (Math.min(element.clientWidth, element.clientHeight) * now.zoom);
    if (shiftKey) {
      adjust({ right: within(now.right - right * radiiPerPixel, -2, 2) });
      adjust({ up: within(now.up + down * radiiPerPixel, -2, 2) });
    } else {
      adjust({ yaw: within((now.yaw - right * DEGREES_PER_PIXEL) % 360, -360, 360) });
      adjust({ pitch: within(now.pitch + down * DEGREES_PER_PIXEL, -90, 90) });
    }
    onMove();
  };
  const zoom = (steps: number) => {
    adjust({ zoom: within(chosenOrbit().zoom * ZOOM_STEP ** steps, 0.25, 200) });
    onMove();
  };
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    zoom(Math.min(Math.max(-event.deltaY / 50, -1), 1));
  };
  onDrag(element, drag);
  element.addEventListener('wheel', onWheel, { passive: false });
  element.addEventListener('keydown', (event) => {
    const arrow = ARROWS[event.key];
    const steps = ZOOM_KEYS[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(arrow || steps)) return;
    event.preventDefault();
    if (arrow) drag(arrow[0] * PIXELS_PER_KEY, arrow[1] * PIXELS_PER_KEY, event);
    if (steps) zoom(steps);
  });
}
