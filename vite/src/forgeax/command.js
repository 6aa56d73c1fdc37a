#!/usr/bin/env node
// packcook-forgeax runs the game's own `forgeax` command, with packcook in place of the engine's Pack plugin.
//
// That command imports the plugin itself, from inside the SDK, and may do so in a daemon that it starts. So the
// redirection is a hook of Node's loader, which reaches every child process through NODE_OPTIONS.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { dirname, join } from 'node:path';
import { nearestFolderWith } from '../nearest.js';
import { Uses } from './uses.js';

/** The npm packages that have the command, in the SDK and in ForgeaX Studio 0.3. */
const TOOLING = ['@forgeax/engine', '@forgeax/engine-devkit'];

/** With one of these the command only prints. */
const INFORMATIVE = ['--help', '-h', '--version', 'help'];

/** @type {(message: string, hint: string) => never} */
function fail(message, hint) {
  console.error(`packcook-forgeax: ${message}\n    hint: ${hint}`);
  process.exit(1);
}

function findCommand() {
  for (const name of TOOLING) {
    const manifestPath = join('node_modules', name, 'package.json');
    const folder = nearestFolderWith(process.cwd(), manifestPath);
    if (folder === undefined) continue;
    const manifest = join(folder, manifestPath);
    const command = JSON.parse(readFileSync(manifest, 'utf8')).bin?.forgeax;
    if (command) return join(dirname(manifest), command);
  }
  return fail('there is no forgeax command here', `run this in the game's folder, after installing ${TOOLING[0]}`);
}

const args = process.argv.slice(2);
const uses = new Uses(join(process.cwd(), '.forgeax/packcook'));
uses.dropEnded();

const hook = `--import=${new URL('register.js', import.meta.url)}`;
const env = { ...process.env, ...uses.environment(), NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} ${hook}` };
const child = spawn(process.execPath, [findCommand(), ...args], { env, stdio: 'inherit' });
// A terminal sends its Ctrl-C to both processes, and a second one would cut the command's clean-up short.
process.on('SIGINT', () => process.stdin.isTTY || child.kill('SIGINT'));
process.on('SIGTERM', () => child.kill('SIGTERM'));
const [status, signal] = /** @type {[number | null, NodeJS.Signals]} */ (await once(child, 'exit'));

process.exitCode = status ?? 128 + constants.signals[signal];
if (status === 0 && !uses.any() && !args.some((arg) => INFORMATIVE.includes(arg))) {
  fail(
    `\`${['forgeax', ...args].join(' ')}\` never asked for the Pack plugin, so packcook has cooked nothing`,
    'stop any dev server that forgeax itself has started, and leave to forgeax the commands that cook no assets. ' +
      'Otherwise this release of the SDK takes its plugin in a way that packcook cannot redirect',
  );
}
