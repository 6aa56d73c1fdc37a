// Passes the dev transport's routes from Vite's server to packcook's.
/** @import { IncomingMessage, ServerResponse } from 'node:http' */
/** @import { Connect } from 'vite' */
import { Agent, request } from 'node:http';
import { pipeline } from 'node:stream';

const ROUTES = /^\/(__pack\/|__import\/|__forgeax-ddc\/|pack-index\.json(\?|$))/;

/** packcook reads no other header of a request, so cookies and credentials stay with Vite. */
const FORWARDED_HEADERS = ['range', 'if-range', 'if-none-match', 'x-forgeax-import-mode', 'origin'];

/** These describe the connection to packcook, and not the one to the page. */
const CONNECTION_HEADERS = ['connection', 'keep-alive', 'transfer-encoding'];

/** @type {(message: IncomingMessage, keep: (name: string) => boolean) => IncomingMessage['headers']} */
const headersOf = (message, keep) => Object.fromEntries(Object.entries(message.headers).filter(([name]) => keep(name)));

/**
 * Vite has checked the Host. packcook checks any Origin that is neither that host nor allowed by Vite.
 * @type {(asked: IncomingMessage, answer: ServerResponse) => IncomingMessage['headers']}
 */
function headersToForward(asked, answer) {
  const headers = headersOf(asked, (name) => FORWARDED_HEADERS.includes(name));
  const host = asked.headers.host ?? asked.headers[':authority'];
  const isSameOrigin = asked.headers.origin?.split('://')[1] === host;
  if (isSameOrigin || answer.hasHeader('access-control-allow-origin')) delete headers.origin;
  return headers;
}

/** @type {(reply: IncomingMessage, answer: ServerResponse) => void} */
function relay(reply, answer) {
  const headers = headersOf(reply, (name) => !CONNECTION_HEADERS.includes(name));
  answer.writeHead(reply.statusCode ?? 502, headers);
  pipeline(reply, answer, () => {}); // Either side may hang up.
}

/** @param {ServerResponse} answer */
function reportGone(answer) {
  if (answer.headersSent) {
    answer.destroy();
    return;
  }
  const body = { error: 'pack-session-closed', expected: 'a running packcook', hint: 'restart the dev server' };
  answer.writeHead(410, { 'content-type': 'application/json', 'cache-control': 'no-store' });
  answer.end(JSON.stringify(body));
}

/**
 * @param {string} url Where packcook listens.
 * @param {string} base Vite's base, with which a request may start.
 * @param {() => void} gaveCatalog Is called each time that a page has had an answer about the whole Catalog.
 * @returns {Connect.NextHandleFunction}
 */
export function proxy(url, base, gaveCatalog) {
  const agent = new Agent({ keepAlive: true, timeout: 30_000 });
  return (asked, answer, next) => {
    const original = asked.url ?? '';
    const path = original.startsWith(base) ? original.slice(base.length - 1) : original;
    if (!ROUTES.test(path)) return next();

    const headers = headersToForward(asked, answer);
    const forwarded = request(url, { path, method: asked.method, headers, agent });
    forwarded.on('response', (reply) => relay(reply, answer));
    forwarded.on('error', () => reportGone(answer));
    answer.on('close', () => {
      if (!answer.writableFinished) forwarded.destroy();
    });
    if (path.split('?')[0]?.endsWith('/catalog.json')) answer.on('finish', gaveCatalog);
    forwarded.end();
  };
}
