// What is wrong: a line that stays in view at the top of the page, and the whole list.
import type { Catalog } from './catalog';
import type { Data, Problem } from './data';
import { byId, type Content, link, make, update } from './dom';
import type { Connection } from './server';
import { count, joined, number, sentSize, size } from './words';

/** More of the list than this is folded away. */
const FIRST_PROBLEMS = 3;

const placeOf = ({ file, line }: Problem) => joined(':', file, file && line && String(line));

export function showStatus(data: Data | undefined, connection: Connection): void {
  const [className, ...content] = statusOf(data, connection);
  byId('top').className = className;
  update(byId('status'), ...content);
  update(byId('summary'), data && summaryOf(data));
  document.body.classList.toggle('outdated', !connection.isUp);
  document.title = joined(' ', className === 'blocking' && '⚠', document.querySelector('h1')?.textContent ?? '');
}

function summaryOf({ target, profile, server, totalBytes, sentBytes, sentIsEstimate }: Data): string {
  return joined(
    ' · ',
    server && `${server.binding.scopeId}, generation ${server.binding.generation}`,
    target,
    profile && `profile ${profile}`,
    `${size(totalBytes)} stored`,
    sentBytes && `${sentSize(sentBytes, sentIsEstimate)} as sent`,
  );
}

function statusOf(data: Data | undefined, connection: Connection): [className: string, ...Content[]] {
  const strong = (text: string) => make('b', {}, text);
  if (!connection.isUp) {
    const since = `This is how things were at ${connection.lastAnswer.toLocaleTimeString()}.`;
    return ['blocking', strong('The server has stopped.'), ` ${since} The page goes on when it is back.`];
  }
  if (!data) return ['', strong('Cooking…')];
  const { blocking = 0, warning = 0, info = 0 } = data.problemCounts;
  const [first] = data.problems;
  const toList = (text: string) => make('button', { type: 'button', 'data-key': 'to problems', class: 'plain' }, text);
  if (first && blocking > 0) {
    const cause = make('span', { class: 'cause' }, ` ${joined(': ', placeOf(first), first.message)} `);
    return ['blocking', strong(failureOf(data)), cause, toList(count(blocking, 'error'))];
  }
  const unimported = info > 0 && 'art that is not imported';
  const remarks = joined(', ', warning > 0 && count(warning, 'warning'), unimported);
  return ['fine', strong(successOf(data)), remarks && ' ', remarks && toList(remarks)];
}

function failureOf({ server }: Data): string {
  if (!server) return 'The gate would fail.';
  return server.binding.status === 'degraded' ? 'Edits are held back until this is repaired.' : 'An import has failed.';
}

function successOf({ server, checks = [] }: Data): string {
  if (server) return 'Live';
  const isCompared = checks.some((check) => check.name === 'freshness');
  return isCompared ? 'Whole, and up to date with its sources' : 'Whole; not compared with its sources';
}

export function showProblems(catalog: Catalog): void {
  const { problems, problemCounts } = catalog.data;
  const all = Object.values(problemCounts).reduce((sum, amount) => sum + amount, 0);
  const items = problems.map((problem, position) => {
    const asset = catalog.find(problem.guid);
    return problemItem(problem, asset && link(`problem ${position}`, { asset: asset.guid }, {}, asset.name));
  });
  const folded = items.splice(FIRST_PROBLEMS);
  const cut = all > problems.length && make('p', {}, `The other ${number(all - problems.length)} are not listed.`);
  const more = make('details', {}, make('summary', {}, `${number(all - items.length)} more`), ...folded, cut);
  byId('problems').hidden = all === 0;
  update(byId('problems'), ...items, folded.length > 0 && more);
}

export function problemItem(problem: Problem, subject?: HTMLElement): HTMLElement {
  const where = make('b', {}, subject, subject && ' · ', placeOf(problem));
  const what = make('div', {}, problem.message, ' ', make('code', {}, problem.code));
  return make('div', { class: `problem ${problem.severity}` }, where, what, make('small', {}, problem.hint));
}
