// A stand-in for the SDK's command. As there, the host is imported late, and the dev server runs in a daemon.
import { spawn } from 'node:child_process';
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';

const SESSION = 'session.json';

const commands = {
  async 'project build'() {
    const { configFor } = await import('./host.mjs');
    await (await import('vite')).build(configFor(process.cwd()));
  },
  async 'dev start'() {
    if (!existsSync(SESSION)) {
      const daemon = spawn(process.execPath, [process.argv[1], 'daemon'], { detached: true, stdio: 'ignore' });
      daemon.on('exit', () => process.exit(1));
      while (!existsSync(SESSION)) await setTimeout(20);
      daemon.unref();
    }
    console.log(readFileSync(SESSION, 'utf8'));
  },
  async daemon() {
    const { configFor } = await import('./host.mjs');
    const server = await (await import('vite')).createServer(configFor(process.cwd()));
    await server.listen();
    process.on('exit', () => rmSync(SESSION));
    writeFileSync('starting', JSON.stringify({ url: server.resolvedUrls.local[0], pid: process.pid }));
    renameSync('starting', SESSION);
  },
  doctor() {},
  refuse() {
    process.exitCode = 7;
  },
};

await commands[process.argv.slice(2).join(' ')]();
