// The Node executor. Each script runs in a new context, which has no file system, network or process of its own.
import { createRequire } from 'node:module';
import { createContext, runInContext } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { decode, describeError, encode, type Frame, type Message } from '../../../../vite/protocol/wire.js';
import { receive, send } from '../stdio';
import type { Host } from './harness';

const require = createRequire(`${process.cwd()}/`);

function call(message: Message): Message {
  send(message);
  return receive();
}

/** Any member of a denied module throws when it is called, so that a library can still import it. */
function guarded(name: string, allowed: Frame = {}): Frame {
  const deny = (member: string) =>
    function denied(): never {
      throw new Error(`node:${name} ${member} is denied: a script may only read files of its project and its packages`);
    };
  const members = Object.keys(require(`node:${name}`)).map((member) => [member, deny(member)]);
  return { ...Object.fromEntries(members), ...allowed };
}

function readFileSync(file: string | URL, options?: BufferEncoding | { encoding?: BufferEncoding }): string | Buffer {
  const { data } = decode(call(encode({ op: 'file', path: String(file) })));
  if (data === undefined) throw Object.assign(new Error(`ENOENT: no such file, open '${file}'`), { code: 'ENOENT' });
  const encoding = typeof options === 'string' ? options : options?.encoding;
  return encoding ? Buffer.from(data as Uint8Array).toString(encoding) : Buffer.from(data as Uint8Array);
}

function builtin(name: string): unknown {
  const promises = () =>
    guarded('fs/promises', { readFile: async (...args: Parameters<typeof readFileSync>) => readFileSync(...args) });
  switch (name) {
    case 'fs':
      return guarded(name, {
        readFileSync,
        existsSync: (file: string | URL) => decode(call(encode({ op: 'file', path: String(file) }))).data !== undefined,
        promises: promises(),
      });
    case 'fs/promises':
      return promises();
    case 'crypto':
      return guarded(name, {
        createHash: require('node:crypto').createHash,
        createHmac: require('node:crypto').createHmac,
      });
    case 'path':
      return require('node:path').posix;
    case 'assert':
    case 'buffer':
    case 'events':
    case 'url':
    case 'util':
      return require(`node:${name}`);
    default:
      return guarded(name);
  }
}

function serve(): void {
  const { harness, code } = decode(receive()) as { harness: string; code: string };
  const finish = (message: Message) => {
    process.removeAllListeners('beforeExit');
    send(message);
    setImmediate(serve);
  };
  process.once('beforeExit', () => finish(encode({ op: 'stuck' })));
  try {
    const context = createContext({ packcookHost: { call, finish, builtin } satisfies Host, URL, Buffer });
    runInContext(harness, context, 'harness.js');
    runInContext(code, context, 'bundle.js');
  } catch (error) {
    finish(encode({ op: 'error', error: describeError(error) }));
  }
}

/** V8's own limit leaves typed arrays out, so another thread watches the whole process. It ends it as V8 would. */
function watchMemory(limit: number): void {
  const watch = `setInterval(() => process.memoryUsage.rss() > ${process.memoryUsage.rss() + limit} && process.kill(process.pid, 'SIGABRT'), 20)`;
  new Worker(watch, { eval: true, execArgv: [] }).unref();
}

watchMemory(Number(process.argv[1]));
process.cwd = () => '/_/_/_/_/_/_/_/_/script'; // bundle.scriptFolder, for `path` and `url` to resolve against
process.on('unhandledRejection', () => {}); // as in the embedded executor
serve();
