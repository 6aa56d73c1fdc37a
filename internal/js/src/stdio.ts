// Frames on standard input and output, as docs/plugins.md describes. Both block, so a call needs no event loop.
import { readSync, writeSync } from 'node:fs';
import { lineOf, type Message } from '../../../vite/protocol/wire.js';

let buffered = Buffer.alloc(0);

function patiently(transfer: () => number): number {
  for (;;) {
    try {
      return transfer();
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1); // other code has made the pipe non-blocking
    }
  }
}

function readInto(target: Buffer, offset: number): number {
  const count = patiently(() => readSync(0, target, offset, target.length - offset, null));
  if (count === 0) process.exit(0); // packcook has finished
  return count;
}

function readLine(): string {
  const chunks: Buffer[] = [];
  let end = buffered.indexOf(10);
  while (end < 0) {
    chunks.push(buffered);
    const chunk = Buffer.allocUnsafe(1 << 16);
    buffered = chunk.subarray(0, readInto(chunk, 0));
    end = buffered.indexOf(10);
  }
  chunks.push(buffered.subarray(0, end));
  buffered = buffered.subarray(end + 1);
  return Buffer.concat(chunks).toString();
}

function readBlob(size: number): Uint8Array {
  const blob = Buffer.allocUnsafeSlow(size);
  let filled = buffered.copy(blob);
  buffered = buffered.subarray(filled);
  while (filled < size) filled += readInto(blob, filled);
  return blob;
}

export function receive(): Message {
  const json = readLine();
  return { json, blobs: (JSON.parse(json).blobs as number[]).map(readBlob) };
}

export function send(message: Message): void {
  for (const data of [Buffer.from(lineOf(message)), ...message.blobs]) {
    for (let sent = 0; sent < data.length; ) sent += patiently(() => writeSync(1, data, sent));
  }
}
