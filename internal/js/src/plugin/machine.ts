// Notes what a plugin learns of the machine and the moment. Whatever is not known to be pure cannot be recorded.
import crypto from 'node:crypto';
import os from 'node:os';
import perfHooks from 'node:perf_hooks';
import { distrust, onRead, onUse } from '../../../../vite/protocol/intercept.js';
import { cannotRecord, take } from '../../../../vite/protocol/notes.js';
import { noteVariable } from '../../../../vite/protocol/track.js';

const noteClock = () => cannotRecord('reads the clock');
const noteChance = () => cannotRecord('uses random numbers');
const noteSystem = () => take({ finding: { ask: 'system' } });

function trackClock(): void {
  process.env.TZ = 'UTC'; // A date that is given to the plugin then reads alike on every machine.
  onUse(Date, 'now', noteClock);
  const clockOnCall = new Proxy(Date, {
    apply(original) {
      noteClock();
      return original();
    },
    construct(original, args, target) {
      if (args.length === 0) noteClock();
      return Reflect.construct(original, args, target);
    },
  });
  Date.prototype.constructor = clockOnCall;
  globalThis.Date = clockOnCall;
  onUse(Intl, 'DateTimeFormat', noteClock); // With no date, it formats the present.
  onUse(process.hrtime, 'bigint', noteClock);
  for (const name of ['now', 'mark', 'measure']) onUse(performance, name, noteClock);
  onRead(performance, 'timeOrigin', noteClock);
  const now = Reflect.get(globalThis, 'Temporal')?.Now ?? {};
  for (const name of Object.getOwnPropertyNames(now)) onUse(now, name, noteClock);
  distrust(perfHooks, 'perf_hooks', /^$/);
}

function trackChance(): void {
  onUse(Math, 'random', noteChance);
  onUse(globalThis.crypto, 'getRandomValues', noteChance);
  onUse(globalThis.crypto, 'randomUUID', noteChance);
  for (const name of ['generateKey', 'sign', 'encrypt', 'wrapKey']) onUse(globalThis.crypto.subtle, name, noteChance);
  distrust(crypto, 'crypto', /[Hh]ash|Hmac|ipheriv|^(pbkdf2|scrypt|hkdf|createSecretKey|timingSafeEqual|KeyObject)/);
}

/** Node takes its default locale from these variables. */
function noteLocale(): void {
  for (const name of ['LC_ALL', 'LC_MESSAGES', 'LANG']) noteVariable(name);
}

function trackLocale(): void {
  for (const { prototype } of [String, Number, BigInt, Date]) {
    for (const name of Object.getOwnPropertyNames(prototype).filter((member) => /locale/i.test(member))) {
      const original = Reflect.get(prototype, name);
      // The plugin remembers the first note for good, and a sort would be slow if each comparison took another.
      onUse(prototype, name, () => {
        noteLocale();
        Reflect.set(prototype, name, original);
      });
    }
  }
  for (const name of Object.getOwnPropertyNames(Intl)) onUse(Intl, name, noteLocale);
}

function trackProcess(): void {
  // These are pure, are tracked elsewhere, or are what Node needs to print, to wait and to end.
  const harmless = /^(_(?!linked)|(nextTick|emitWarning|exit|reallyExit|abort|cwd|dlopen|getBuiltinModule|std...?)$)/;
  distrust(process, 'process', harmless);
  distrust(process.report, 'process.report', /^$/);
  onUse(process, 'cwd', () => take({ finding: { ask: 'place' } }));
  for (const name of ['pid', 'ppid', 'execPath']) onRead(process, name, () => cannotRecord(`reads process.${name}`));
  for (const name of ['platform', 'arch']) onRead(process, name, noteSystem);

  distrust(os, 'os', /^(platform|arch|type|endianness)$/);
  for (const name of ['platform', 'arch', 'type']) onUse(os, name, noteSystem);
  if ('navigator' in globalThis) trackNavigator(Reflect.get(globalThis, 'navigator'));
}

/** Libraries read its userAgent, which is Node's version, to tell Node from a browser. */
function trackNavigator(navigator: object): void {
  onRead(navigator, 'hardwareConcurrency', () => cannotRecord('reads navigator.hardwareConcurrency'));
  onRead(navigator, 'platform', noteSystem);
  for (const name of ['language', 'languages']) onRead(navigator, name, noteLocale);
}

export function trackMachine(): void {
  trackClock();
  trackChance();
  trackLocale();
  trackProcess();
}
