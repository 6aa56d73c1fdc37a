// The harness's host in the embedded executor. internal/producer/script/quickjs.go is its other side.
// Only strings pass between the two, and Base64 is QuickJS's fastest way to turn bytes into one.
import type { Message } from '../../../../vite/protocol/wire.js';
import type { Host } from './host';
import { FileURL } from './url';

type Base64Array = Uint8Array & { toBase64(): string };
const { fromBase64 } = Uint8Array as unknown as { fromBase64(text: string): Uint8Array };

const scope = globalThis as unknown as Record<string, unknown>;
const exchangeText = scope.packcookExchange as (json: string, ...blobs: string[]) => string;
const memory = scope.packcookMemory as number;
delete scope.packcookExchange;
delete scope.packcookMemory;

function exchange(call: Message): Message {
  const encoded = call.blobs.map((blob) => (blob as Base64Array).toBase64());
  const [json = '', ...blobs] = exchangeText(call.json, ...encoded).split('\n');
  return { json, blobs: blobs.map((text) => fromBase64(text)) };
}

scope.packcookHost = { memory, exchange } satisfies Host;
scope.URL = FileURL;
