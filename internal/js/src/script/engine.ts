// Enough of the engine's pack/source, pack/guid and types for a script in a project that has not installed it.
import type { Frame } from '../../../../vite/protocol/wire.js';

const success = <T>(value: T) => ({ ok: true as const, value, unwrap: () => value, unwrapOr: () => value });

const failure = <E>(error: E) => ({
  ok: false as const,
  error,
  unwrap(): never {
    throw error;
  },
  unwrapOr: <T>(fallback: T) => fallback,
});

export { failure as err, success as ok };

export class AssetError extends Error {
  constructor(fields: { code: string; expected: string; hint: string; detail?: unknown }) {
    super(`expected ${fields.expected}`);
    Object.assign(this, { name: 'AssetError' }, fields);
  }
}

function parse(text: string) {
  if (!/^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text)) {
    return failure(
      new AssetError({
        code: 'pack-guid-malformed',
        expected: 'a GUID',
        hint: 'write 8-4-4-4-12 hexadecimal digits',
        detail: { raw: text },
      }),
    );
  }
  return success(Uint8Array.from(text.match(/[0-9a-f]{2}/gi) ?? [], (digits) => Number.parseInt(digits, 16)));
}

function format(guid: Uint8Array): string {
  const digits = Array.from(guid, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return digits.replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

/** The modules by their names under `@forgeax/engine/`. packcook itself checks a definition, so definePack need not. */
export function engineModules(call: (frame: Frame) => Frame): Record<string, object> {
  const derive = (packageId: Uint8Array, sourceKey: string) => {
    const { guid, expected } = call({ op: 'derive', packageId, sourceKey });
    if (guid !== undefined) return guid as Uint8Array;
    throw new AssetError({
      code: 'pack-source-key-invalid',
      expected: String(expected),
      hint: 'correct the arguments of derive',
      detail: { sourceKey },
    });
  };
  const guid = {
    AssetGuid: { parse, format, derive, equals: (a: Uint8Array, b: Uint8Array) => format(a) === format(b) },
    PackageId: { parse, format },
  };
  return {
    'pack/guid': guid,
    'pack/source': { ...guid, definePack: Object.freeze, definePackageId: (text: string) => parse(text).unwrap() },
    types: { ok: success, err: failure, AssetError },
  };
}
