// Passes the transport's routes to packcook.
/** @import { Connect } from 'vite' */
import { Agent, request } from 'node:http';
import { pipeline } from 'node:stream';

const ROUTES = /^\/(__pack\/|__import\/|__forgeax-ddc\/|pack-index\.json(\?|$))/;
const ASKED = ['range', 'if-range', 'if-none-match', 'x-forgeax-import-mode', 'origin'];
const HOP = ['connection', 'keep-alive', 'transfer-encoding'];

/** @type {(url: string, base: string) => Connect.NextHandleFunction} */
export function proxy(url, base) {
  const agent = new Agent({ keepAlive: true, timeout: 30_000 });
  return (asked, answer, next) => {
    const original = asked.url ?? '';
    const path = original.startsWith(base) ? original.slice(base.length - 1) : original;
    if (!ROUTES.test(path)) return next();
    const headers = Object.fromEntries(Object.entries(asked.headers).filter(([name]) => ASKED.includes(name)));
    // Vite has checked the Host. packcook checks any Origin that is neither that host nor allowed by Vite.
    const host = asked.headers.host ?? asked.headers[':authority'];
    if (answer.hasHeader('access-control-allow-origin') || asked.headers.origin?.split('://')[1] === host)
      delete headers.origin;
    const forwarded = request(url, { path, method: asked.method, headers, agent }, (reply) => {
      answer.writeHead(
        reply.statusCode ?? 502,
        Object.fromEntries(Object.entries(reply.headers).filter(([name]) => !HOP.includes(name))),
      );
      pipeline(reply, answer, () => {}); // either side may hang up
    });
    forwarded.on('error', () => {
      if (answer.headersSent) return void answer.destroy();
      answer.writeHead(410, { 'content-type': 'application/json', 'cache-control': 'no-store' });
      answer.end(
        JSON.stringify({
          error: 'pack-session-closed',
          expected: 'a running packcook',
          hint: 'restart the dev server',
        }),
      );
    });
    answer.on('close', () => answer.writableFinished || forwarded.destroy());
    forwarded.end();
  };
}
