// Enough of the engine's pack/source, pack/guid and types for a script in a project that has not installed it.
import { call } from './host';

/** The two sides of the engine's Result. */
export const ok = <T>(value: T) => ({ ok: true as const, value, unwrap: () => value, unwrapOr: () => value });

export const err = <E>(error: E) => ({
  ok: false as const,
  error,
  unwrap(): never {
    throw error;
  },
  unwrapOr: <T>(fallback: T) => fallback,
});

export class AssetError extends Error {
  constructor(fields: { code: string; expected: string; hint: string; detail?: unknown }) {
    super(`expected ${fields.expected}`);
    Object.assign(this, { name: 'AssetError' }, fields);
  }
}

function parse(text: string) {
  if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text)) {
    return err(
      new AssetError({
        code: 'pack-guid-malformed',
        expected: 'a GUID',
        hint: 'write 8-4-4-4-12 hexadecimal digits',
        detail: { raw: text },
      }),
    );
  }
  const pairs = text.match(/[0-9a-f]{2}/gi) ?? [];
  return ok(Uint8Array.from(pairs, (digits) => Number.parseInt(digits, 16)));
}

function format(guid: Uint8Array): string {
  const digits = Array.from(guid, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function derive(packageId: Uint8Array, sourceKey: string): Uint8Array {
  const { guid, expected } = call({ op: 'derive', packageId, sourceKey });
  if (guid !== undefined) return guid as Uint8Array;
  throw new AssetError({
    code: 'pack-source-key-invalid',
    expected: String(expected),
    hint: 'correct the arguments of derive',
    detail: { sourceKey },
  });
}

const equals = (a: Uint8Array, b: Uint8Array) => format(a) === format(b);

const guidModule = { AssetGuid: { parse, format, derive, equals }, PackageId: { parse, format } };

/** The modules by their names under `@forgeax/engine/`. */
export const engineModules: Record<string, object> = {
  'pack/guid': guidModule,
  'pack/source': {
    ...guidModule,
    definePack: Object.freeze, // packcook itself checks the definition.
    definePackageId: (text: string) => parse(text).unwrap(),
  },
  types: { ok, err, AssetError },
};
