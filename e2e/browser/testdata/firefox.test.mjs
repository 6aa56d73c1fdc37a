// A smoke test in the system's Firefox, which Playwright cannot drive. It speaks WebDriver BiDi itself.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { test } from 'node:test';
import { Game, GUIDS } from './game.mjs';
import { until } from './until.mjs';

/** These keep Firefox from calling its makers. The tests use only files and an address on this machine. */
const PREFERENCES = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.proxy.type': 0,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
};

async function startFirefox(t) {
  mkdirSync('profile');
  const lines = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${value});\n`);
  writeFileSync('profile/user.js', lines.join(''));
  const args = ['--headless', '--no-remote', '--profile', resolve('profile'), '--remote-debugging-port', '0'];
  const env = { ...process.env, HOME: resolve('profile') };
  const firefox = spawn(`${process.env.BROWSER_FOLDER}/firefox-esr`, args, {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(firefox, 'exit');
  t.after(() => firefox.kill() && ended);
  for await (const line of createInterface(firefox.stderr)) {
    const address = /listening on (ws:\S+)/.exec(line)?.[1];
    if (!address) continue;
    firefox.stderr.resume();
    return new WebSocket(`${address}/session`);
  }
  throw new Error('Firefox ended before it listened');
}

/** Returns a function that gives one command at a time. */
async function connect(socket) {
  await once(socket, 'open');
  return async (method, params) => {
    socket.send(JSON.stringify({ id: 1, method, params }));
    const answer = JSON.parse((await once(socket, 'message'))[0].data);
    if (answer.error) throw new Error(answer.message);
    return answer.result;
  };
}

test('the report and the inspector work in Firefox', async (t) => {
  const send = await connect(await startFirefox(t));
  await send('session.new', { capabilities: {} });
  const { context } = await send('browsingContext.create', { type: 'tab' });
  const visit = (url) => send('browsingContext.navigate', { context, url, wait: 'complete' });
  const evaluate = async (expression) =>
    (await send('script.evaluate', { expression, target: { context }, awaitPromise: true })).result?.value;
  const textOf = (selector) => evaluate(`document.querySelector('${selector}').innerText`);
  const view = (name) => evaluate(`document.querySelector('[data-key="row ${GUIDS[name]}"]').click()`);

  const game = new Game(t);
  game.run('build');
  await visit(game.report());
  await until(() => textOf('#map'), /go\.ttf/);
  await view('scene');
  await until(() => evaluate(`document.querySelector('#viewer img').naturalWidth`), 96);
  await evaluate('history.back()');
  await until(() => evaluate(`document.querySelector('#details').hidden`), true);

  await visit(`${await game.serve()}#asset=${GUIDS.uastc}`);
  await until(() => textOf('#viewer'), /UASTC.*dB/s);
  await view('scene');
  const redness = `{
    const canvas = document.querySelector('.stage');
    const [red, green] = canvas.getContext('2d').getImageData(0.45 * canvas.width, 0.4 * canvas.height, 1, 1).data;
    red > 110 && green < 110;
  }`;
  await until(() => evaluate(redness), true);
  await view('sound');
  await until(() => textOf('#viewer'), /seconds/);
  game.save('assets/broken.pack.json', '{');
  await until(() => textOf('#status'), /held back/);
});
