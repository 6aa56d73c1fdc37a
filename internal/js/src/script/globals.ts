// What a script finds around it, the same under either executor: no clock, time zone, locale or chance.
import { frozenDate } from './clock';
import { scope } from './host';
import { installLocale } from './locale';
import { portableMath } from './math';
import { installSort } from './sort';

// QuickJS has no TextEncoder or TextDecoder. These go through escape and URI coding, which it runs natively.
class Encoder {
  readonly encoding = 'utf-8';
  encode(text = ''): Uint8Array {
    const bytes = unescape(encodeURIComponent(text.toWellFormed()));
    return Uint8Array.from(bytes, (byte) => byte.charCodeAt(0));
  }
}

class Decoder {
  readonly encoding: string;
  constructor(label = 'utf-8') {
    this.encoding = label.toLowerCase().replace('utf8', 'utf-8');
  }
  decode(data: ArrayBuffer | ArrayBufferView = new ArrayBuffer(0)): string {
    // Libraries make decoders that they never use, so the constructor takes any label.
    if (this.encoding !== 'utf-8') {
      throw new RangeError(`a script's TextDecoder reads only UTF-8, not ${this.encoding}`);
    }
    const bytes = ArrayBuffer.isView(data)
      ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
      : new Uint8Array(data);
    const chunk = 8192; // A call can take only so many arguments.
    let latin1 = '';
    for (let at = 0; at < bytes.length; at += chunk) latin1 += String.fromCharCode(...bytes.subarray(at, at + chunk));
    return decodeURIComponent(escape(latin1)).replace(/^\uFEFF/, '');
  }
}

/** Does the work of structuredClone. `seen` has the copy of each object and array that has been met. */
function clone(value: unknown, seen: Map<unknown, unknown>): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (seen.has(value)) return seen.get(value);
  if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return (value as Uint8Array).slice();
  if (value instanceof Map) return new Map(clone([...value], seen) as [unknown, unknown][]);
  if (value instanceof Set) return new Set(clone([...value], seen) as unknown[]);
  if (value instanceof Date) return new Date(value.getTime());
  const copy = (Array.isArray(value) ? [] : {}) as Record<string, unknown>;
  seen.set(value, copy);
  for (const [name, member] of Object.entries(value)) copy[name] = clone(member, seen);
  return copy;
}

/** Replaces the globals that would tell a script about its machine, and adds those that QuickJS lacks. */
export function installGlobals(print: (...values: unknown[]) => void): void {
  Object.assign(Math, portableMath);
  installLocale();
  installSort();
  Object.assign(scope, {
    Date: frozenDate(),
    performance: { now: () => 0 },
    TextEncoder: Encoder,
    TextDecoder: Decoder,
    structuredClone: (value: unknown) => clone(value, new Map()),
    queueMicrotask: (task: () => void) => void Promise.resolve().then(task),
    console: { log: print, info: print, debug: print, warn: print, error: print, trace: print },
  });
}
