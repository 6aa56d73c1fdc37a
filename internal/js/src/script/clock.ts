// A script's Date: it is always the start of 1970, and local time is UTC.

const { parse } = Date;
const isoDay = /^(\d{4}|[+-]\d{6})(-\d\d){0,2}$/;
const zone = /\b(UTC?|GMT|[ECMP][SD]T)\b|[\d ]Z$|:\d\d(\.\d+)? *([AP]M *)?[+-]\d/i;

/** The engine would read a text that names no zone in that of the machine. */
function parseInUTC(given: unknown): number {
  const text = String(given)
    .replace(/\(.*/s, '') // a comment, such as the zone's name
    .trim();
  if (isoDay.test(text) || zone.test(text)) return parse(text);
  return parse(/\dT[\d:.]+$/.test(text) ? `${text}Z` : `${text} UTC`);
}

function timeOf(args: unknown[]): unknown {
  if (args.length !== 1) return args.length === 0 ? 0 : Date.UTC(...(args as [number]));
  const value = args[0] === null ? 0 : args[0]?.valueOf();
  return typeof value === 'string' || typeof value === 'object' ? parseInUTC(value) : value;
}

export function frozenDate(): DateConstructor {
  const methods = Date.prototype as unknown as Record<string, unknown>;
  for (const unit of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds']) {
    methods[`get${unit}`] = methods[`getUTC${unit}`];
    methods[`set${unit}`] = methods[`setUTC${unit}`];
  }
  for (const name of [
    'toString',
    'toDateString',
    'toTimeString',
    'toLocaleString',
    'toLocaleDateString',
    'toLocaleTimeString',
  ]) {
    methods[name] = methods.toUTCString;
  }
  const frozen = new Proxy(Object.assign(Date, { now: () => 0, parse: parseInUTC }), {
    apply: () => new Date(0).toString(),
    construct: (target, args, subclass) => Reflect.construct(target, [timeOf(args)], subclass),
  });
  Object.assign(methods, {
    constructor: frozen,
    getTimezoneOffset: () => 0,
    getYear(this: Date) {
      return this.getUTCFullYear() - 1900;
    },
    setYear(this: Date, year: number) {
      return this.setUTCFullYear(new Date(year, 0).getUTCFullYear());
    },
  });
  return frozen;
}
