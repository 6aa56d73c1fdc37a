// The sign of a computed NaN depends on the processor, and shows in the texels of a float format.
import { definePack, definePackageId } from '@forgeax/engine/pack/source';
import { ok } from '@forgeax/engine/types';

export default definePack({
  schemaVersion: '2.0.0',
  packageId: definePackageId('0190abcd-0000-7000-8000-100000000001'),
  build() {
    const zero = Math.floor(Math.random());
    const invalid = [zero / zero, Math.sqrt(zero - 1), zero * Infinity, -(zero / zero)];
    const data = new Uint8Array(new Float32Array(invalid).buffer);
    const shape = { viewDimension: '2d', extent: { width: 1, height: 1 } };
    return ok({
      texture: { kind: 'texture', shape, format: 'rgba32float', colorSpace: 'linear', mips: { kind: 'none' }, data },
      sky: { kind: 'equirect', width: 1, height: 1, format: 'rgba32float', colorSpace: 'linear', data },
    });
  },
});
