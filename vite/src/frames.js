// Reads the frames of docs/plugins.md from a stream.
/** @import { Readable } from 'node:stream' */
/** @import { Frame } from '../protocol/wire.js' */
import { decode } from '../protocol/wire.js';

const LINE_FEED = 10;

/** Hands out a stream's bytes by line or by count, wherever its chunks happen to end. */
class ByteReader {
  /** @type {AsyncIterator<Buffer>} */
  #chunks;
  /** @type {Buffer} What is left of the last chunk. */
  #rest = Buffer.alloc(0);

  /** @param {Readable} stream */
  constructor(stream) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** Returns the next line, or undefined if the stream ends first. */
  line() {
    return this.#readUntil((chunk) => {
      const position = chunk.indexOf(LINE_FEED);
      return position < 0 ? undefined : position + 1;
    });
  }

  /**
   * Returns the next bytes, or undefined if the stream ends first.
   * @param {number} count
   */
  bytes(count) {
    return this.#readUntil((chunk, taken) => (taken + chunk.length < count ? undefined : count - taken));
  }

  /** @param {(chunk: Buffer, taken: number) => number | undefined} findEnd Says where in a chunk to stop, if at all. */
  async #readUntil(findEnd) {
    const parts = [];
    let taken = 0;
    for (;;) {
      const end = findEnd(this.#rest, taken);
      if (end !== undefined) {
        parts.push(this.#rest.subarray(0, end));
        this.#rest = this.#rest.subarray(end);
        return Buffer.concat(parts);
      }
      parts.push(this.#rest);
      taken += this.#rest.length;
      const next = await this.#chunks.next();
      if (next.done) return undefined;
      this.#rest = next.value;
    }
  }
}

/**
 * packcook puts the sizes of the blobs first, so a long line need not be parsed twice. A line with none has no blobs.
 * @type {(json: string) => number[]}
 */
const blobSizes = (json) => JSON.parse(/^{"blobs":(\[.*?\])/.exec(json)?.[1] ?? '[]');

/** @type {(stream: Readable) => AsyncGenerator<Frame>} */
export async function* framesOf(stream) {
  const reader = new ByteReader(stream);
  for (;;) {
    const json = (await reader.line())?.toString();
    if (json === undefined) return;
    const blobs = [];
    for (const size of blobSizes(json)) {
      const blob = await reader.bytes(size);
      if (blob === undefined) return;
      blobs.push(blob);
    }
    yield decode({ json, blobs });
  }
}
