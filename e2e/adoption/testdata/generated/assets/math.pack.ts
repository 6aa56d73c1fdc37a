// Ships every bit of what Math and the conversions of numbers give, also at their edges.
import { definePack, definePackageId } from '@forgeax/engine/pack/source';
import { ok } from '@forgeax/engine/types';

const edges = [0, -0, 0.5, -2.5, 1e-310, 2 ** 31, -(2 ** 32) - 1.5, 2 ** 63, 1e21, -1e300, Infinity, -Infinity, Number.NaN];

export default definePack({
  schemaVersion: '2.0.0',
  packageId: definePackageId('0190abcd-0000-7000-8000-100000000000'),
  build() {
    const inputs = [...edges, ...Array.from({ length: 60 }, (_, i) => (Math.random() - 0.3) * 1.3 ** (i - 20))];
    const functions: Record<string, (x: number, y: number) => unknown> = {
      arithmetic: (x, y) => [x * y + x, x % y, x ** y, x / y],
      integers: (x, y) => [x | 0, x >>> 0, x << y, new Uint8ClampedArray([x])[0], new Int16Array([x])[0]],
      text: (x) => [x.toFixed(7), x.toPrecision(19), x.toString(7), Number.parseFloat(`${x}1`)],
    };
    for (const name of Object.getOwnPropertyNames(Math).sort()) {
      const member = Reflect.get(Math, name);
      if (typeof member === 'function' && member.length > 0 && name !== 'sumPrecise') functions[name] = member;
    }
    const results = Object.entries(functions).map(([name, compute]) => [name, inputs.map((x, i) => String(compute(x, inputs[(i + 7) % inputs.length] ?? 0)))]);
    return ok({ table: { kind: 'table', ...Object.fromEntries(results) } });
  },
});
