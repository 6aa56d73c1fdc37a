// The inspector's talk with the dev server. The package inspector describes the routes.
import type { Asset, Data } from './data';

/** The URL that the routes start with, or '' in the report of a release. */
export const ROUTES = document.body.dataset.routes ?? '';

/** The page polls, as a stream of events would take up one of the six connections that all tabs must share. */
const POLL_MS = 400;

export interface Connection {
  isUp: boolean;
  lastAnswer: Date;
}

export type Parameters = Record<string, string | number>;

/** Returns the URL of a route about an asset. It changes with the asset, so that no cache outlasts an edit. */
export function routeOf(name: string, asset: Asset, parameters: Parameters = {}): string {
  const entries = Object.entries({ ...parameters, stamp: asset.stamp ?? '' });
  return `${ROUTES}${name}/${asset.guid}?${new URLSearchParams(entries.map(([key, value]) => [key, String(value)]))}`;
}

/** Fetches something, and throws an error whose message is a clause for the reader. */
export async function ask(url: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(url, init).catch(() => undefined);
  if (response?.ok) return response;
  if (response?.status === 422) throw new Error((await response.text()).trim());
  throw new Error(response ? `the server answered ${response.status}` : 'the server does not answer');
}

export const askJson = async <T>(url: string) => (await (await ask(url)).json()) as T;

/** Asks the server to cook an asset. The next data tells what came of it. */
export async function cook(asset: Asset): Promise<void> {
  await ask(`${ROUTES}../import/${asset.guid}`, { method: 'POST' }).catch(() => {});
}

/** Polls for ever. It calls back when there is new data, and when the server has gone or come back. */
export async function follow(onNews: (connection: Connection, data?: Data) => void): Promise<never> {
  const connection = { isUp: true, lastAnswer: new Date() };
  let version = '';
  for (;;) {
    const wasUp = connection.isUp;
    const news = await poll(version).catch(() => undefined);
    connection.isUp = Boolean(news);
    if (news) {
      connection.lastAnswer = new Date();
      version = news.version;
    }
    if (news?.data || connection.isUp !== wasUp) queueMicrotask(() => onNews(connection, news?.data));
    await new Promise((resolve) => setTimeout(resolve, document.hidden ? 5 * POLL_MS : POLL_MS));
  }
}

/** Returns nothing if no server is there. */
async function poll(version: string): Promise<{ version: string; data?: Data } | undefined> {
  const response = await fetch(`${ROUTES}data.json?since=${version}`);
  if (response.status === 204) return { version };
  const body = await response.json();
  if (response.ok) return { version: response.headers.get('X-Inspector-Version') ?? '', data: body };
  // Only a new page gets the routes of a new binding. The URL brings the view back.
  if (['runtime-scope-generation-expired', 'runtime-scope-not-found'].includes(body.error)) {
    location.reload();
    return { version };
  }
  return undefined;
}
