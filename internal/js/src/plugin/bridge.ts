// Lets a module that exports the engine's `importers` and `cookers` speak the protocol of docs/plugins.md.
import { writeSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { keysOf, type Producers, produce } from '../../../../vite/protocol/producers.js';
import { decode, describeError, encode, type Frame } from '../../../../vite/protocol/wire.js';
import { receive, send } from '../stdio';
import { identify, loadedModules, project, takeReads, trackReads } from './tracking';

function call(frame: Frame): Frame {
  send(encode(frame));
  return decode(receive());
}

/** What the plugin prints travels in the answer, so that it harms no frame and is shown with the right cook. */
function capturePrinting(): () => string {
  let printed = '';
  const write = (text: string | Uint8Array, ...rest: unknown[]) => {
    printed = (printed + Buffer.from(text).toString()).slice(-2000);
    const done = rest.at(-1);
    if (typeof done === 'function') process.nextTick(done);
    return true;
  };
  process.stdout.write = process.stderr.write = write;
  process.on('exit', () => writeSync(2, printed));
  return () => {
    const text = printed;
    printed = '';
    return text;
  };
}

async function main(entry: string): Promise<void> {
  const takePrinted = capturePrinting();
  trackReads();
  const exported = await import(pathToFileURL(entry).href);
  const { importers = [], cookers = [] }: Partial<Producers> =
    exported.importers || exported.cookers ? exported : (exported.default ?? {});
  const code = new Map([...takeReads().map((file) => [file, ''] as const), ...loadedModules()]);
  const lasting = new Set<string>(); // files that it may keep in memory from one cook to the next

  const handle = async (request: Frame): Promise<Frame> => {
    if (request.op === 'describe') {
      const identities = await Promise.all([...importers, ...cookers].map((producer) => producer.cacheIdentity?.()));
      return {
        ...keysOf({ importers, cookers }),
        identity: process.version + identify(code) + JSON.stringify(identities),
        files: [...code.keys()],
      };
    }
    const result = await produce({ importers, cookers }, project, request, call);
    for (const file of [...takeReads(), ...loadedModules().keys()]) if (!code.has(file)) lasting.add(file);
    return { ...result, dependencies: [...((result.dependencies as string[]) ?? []), ...lasting] };
  };
  for (;;) {
    const answer = handle(decode(receive())).then((result) =>
      encode({ op: 'result', ...result, printed: takePrinted() }),
    );
    send(await answer.catch((error) => encode({ op: 'error', error: describeError(error), printed: takePrinted() })));
  }
}

await main(process.argv[1] ?? '');
