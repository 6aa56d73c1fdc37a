// Puts numbers into words.
import { chosen } from './state';

const grouped = new Intl.NumberFormat('en');

export const number = (value: number) => grouped.format(value);

export const count = (amount: number, noun: string) => `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;

export const exactSize = (bytes: number) => `${number(bytes)} B`;

export function roundSize(bytes: number): string {
  let value = bytes;
  const units = ['B', 'kB', 'MB', 'GB'];
  // Comparing before rounding would give "1000 kB".
  for (; value >= 999.5 && units.length > 1; units.shift()) value /= 1000;
  return `${value.toFixed(value < 9.95 && units[0] !== 'B' ? 1 : 0)} ${units[0]}`;
}

/** Words a size as the reader has chosen. */
export const size = (bytes: number) => (chosen('exact') ? exactSize(bytes) : roundSize(bytes));

export const sentSize = (bytes: number, isEstimate = false) => (isEstimate ? `about ${roundSize(bytes)}` : size(bytes));

export const bothSizes = (bytes: number) =>
  bytes < 1000 ? exactSize(bytes) : `${roundSize(bytes)} (${exactSize(bytes)})`;

/** Words a figure, after its earlier value if that reads differently. */
export const fromTo = (before: string | undefined, now: string) =>
  before && before !== now ? `${before} → ${now}` : now;

/** Words how far a texture is from its source. */
export function loss({ psnr, maxError }: { psnr?: number; maxError: number }): string {
  return psnr ? `${psnr.toFixed(1)} dB, at most ${maxError} in 255` : 'none';
}

/** Joins whichever of some phrases there are. */
export const joined = (separator: string, ...phrases: (string | false | 0 | undefined)[]) =>
  phrases.filter(Boolean).join(separator);
