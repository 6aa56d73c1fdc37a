// The Node executor. internal/producer/script/node.go starts it, with the memory limit and this program's own text.
//
// Scripts run on a worker thread, one at a time, each in a new context that has no file system, network or process.
// Nothing may pass from one script to the next. A context shares only what it takes from the thread: Buffer, URL and
// Node's modules. So after a script has taken any of those, the thread ends and the main thread starts another.
import { setFlagsFromString } from 'node:v8';
import vm, { createContext, runInContext, Script } from 'node:vm';
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { decode, describeError, encode, type Message } from '../../../../vite/protocol/wire.js';
import { receive, send } from '../stdio';
import { builtinModule } from './builtins';
import type { Host } from './host';

/** The exit code of a thread that asks to be replaced. */
const retired = 75;

/** About what a thread holds before it has run any script. */
const threadBytes = 16 << 20;

/** Starts threads for scripts, and ends the process when one passes the memory limit or packcook is gone. */
function supervise(memory: number, program: string): void {
  const source = new URL(`data:text/javascript,${encodeURIComponent(`${program}\n//# sourceURL=runner.js`)}`);
  const abort = () => process.kill(process.pid, 'SIGABRT'); // V8 ends a process in this way when its heap is full.
  let ceiling = Infinity;
  function startThread(): void {
    ceiling = process.memoryUsage.rss() + memory + threadBytes;
    const thread = new Worker(source, { workerData: memory, execArgv: ['--no-warnings'] });
    thread.on('exit', (code) => code === retired && startThread());
    thread.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
      abort();
    });
  }
  startThread();

  const parent = process.ppid;
  const watch = () => {
    if (process.memoryUsage.rss() > ceiling) abort(); // V8's own limit leaves typed arrays out.
    if (process.ppid !== parent) process.kill(process.pid);
  };
  setInterval(watch, 20).unref();
}

/** Throws a RangeError unless the stack has room for this many more calls. */
function needStack(calls: number): number {
  return calls === 0 ? 0 : needStack(calls - 1) + 1;
}

function exchange(call: Message): Message {
  needStack(500); // A stack overflow in the middle would leave half of the exchange in the pipe for the next script.
  send(call);
  return receive();
}

const readFile = (path: string) => decode(exchange(encode({ op: 'file', path }))).data as Uint8Array | undefined;

/** A thread fetches and compiles the harness once, for its first script. */
let harness: Script | undefined;

function compileHarness(): Script {
  const { code } = decode(exchange(encode({ op: 'harness' })));
  return new Script(code as string, { filename: 'harness.js' });
}

/** One script's run, and what it has taken from the thread. */
class Run {
  /** Whether the script has had hold of an object that the next script on this thread would get too. */
  touchedThread = false;
  over = false;

  /** Returns a new context, which is the script's global object. */
  private context(memory: number): object {
    const host: Host = {
      memory,
      exchange: (call) => {
        // Only a late callback, such as a finalizer's, can come after the end.
        if (this.over) throw new Error('the script has ended');
        return exchange(call);
      },
      builtin: (name) => {
        this.touchedThread = true;
        return builtinModule(name, readFile);
      },
    };
    // With an object of ours behind it, each use of a global such as Math would be a call out of the compiled code.
    // An early Node needs one, and it has no prototype, since that would be the thread's own.
    const globals = createContext(vm.constants?.DONT_CONTEXTIFY ?? Object.create(null));
    globals.packcookHost = host;
    for (const [name, value] of Object.entries({ Buffer, URL })) this.lend(globals, name, value);
    return globals;
  }

  /** Gives the script a global of the thread's, and notes whether it ever takes it. */
  private lend(globals: object, name: string, lent: unknown): void {
    let value = lent;
    Object.defineProperty(globals, name, {
      configurable: true,
      get: () => {
        this.touchedThread ||= value === lent;
        return value;
      },
      set: (replacement) => {
        value = replacement;
      },
    });
  }

  start(code: string, memory: number): void {
    try {
      const context = this.context(memory);
      harness ??= compileHarness();
      harness.runInContext(context);
      runInContext(code, context, 'bundle.js');
    } catch (error) {
      exchange(encode({ op: 'finish', error: describeError(error) }));
    }
  }
}

/** Runs the next script. Its run lasts until the thread has nothing left to do, so none of its work outlives it. */
function serve(memory: number, startingBytes: number): void {
  const { code } = decode(receive()) as { code: string };
  const run = new Run();
  process.once('beforeExit', () => {
    run.over = true;
    send(encode({ op: 'result' }));
    // Garbage that is left behind would count against the next script's limit.
    const leftGarbage = process.memoryUsage.rss() - startingBytes > memory / 4;
    if (run.touchedThread || leftGarbage) process.exit(retired);
    setImmediate(serve, memory, startingBytes);
  });
  run.start(code, memory);
}

if (isMainThread) {
  // The harness's Math is JavaScript, and would use up the room that V8 has for inlining a script's own functions.
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=4000');
  supervise(Number(process.argv[1]), process.argv[2] ?? '');
} else {
  Buffer.poolSize = 0; // A pooled Buffer shows, through its `buffer`, the bytes of earlier ones.
  process.cwd = () => '/_/_/_/_/_/_/_/_/script'; // This is bundle.scriptFolder, for node:path and node:url to use.
  process.on('unhandledRejection', () => {}); // The embedded executor ignores these too.
  serve(workerData, process.memoryUsage.rss());
}
