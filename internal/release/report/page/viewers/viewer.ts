import type { Catalog } from '../catalog';
import type { Asset } from '../data';

/** A viewer shows one cooked asset. It keeps its settings in the URL, and stops by itself once it is off the page. */
export interface Viewer {
  element: HTMLElement;
  /** Shows the asset as it is now. This is called at first, and again whenever the asset may have changed. */
  show(catalog: Catalog, asset: Asset): Promise<void>;
}
