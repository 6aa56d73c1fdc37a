// The host of the embedded executor, whose calls pass only strings. Base64 is its fastest way to move bytes.

import type { Message } from '../../../../vite/protocol/wire.js';
import type { Host } from './harness';

type Base64Array = Uint8Array & { toBase64(): string };

const scope = globalThis as unknown as Record<string, unknown>;
const exchange = scope.packcookExchange as (json: string, ...blobs: string[]) => string;
const { fromBase64 } = Uint8Array as unknown as { fromBase64(text: string): Uint8Array };
delete scope.packcookExchange;

function call({ json, blobs }: Message): Message {
  const [answer = '', ...data] = exchange(json, ...blobs.map((blob) => (blob as Base64Array).toBase64())).split('\n');
  return { json: answer, blobs: data.map((text) => fromBase64(text)) };
}

scope.packcookHost = { call, finish: call } satisfies Host;
