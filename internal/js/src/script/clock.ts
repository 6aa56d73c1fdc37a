// A script's Date: it is always the start of 1970, and local time is UTC.

const { parse } = Date;

/** A day in ISO form with no time, which the language itself reads as UTC. */
const isoDay = /^(\d{4}|[+-]\d{6})(-\d\d){0,2}$/;
/** A zone at the end of a date, by name or by offset. */
const zone = /\b(UTC?|GMT|[ECMP][SD]T)\b|[\d ]Z$|:\d\d(\.\d+)? *([AP]M *)?[+-]\d/i;

/** The JavaScript engine would read a text that names no zone in that of the machine. */
function parseInUTC(given: unknown): number {
  const comment = /\(.*/s; // Date's own text ends in one, with the zone's name.
  const text = String(given).replace(comment, '').trim();
  if (isoDay.test(text) || zone.test(text)) return parse(text);
  const isIsoTime = /\dT[\d:.]+$/.test(text);
  return parse(isIsoTime ? `${text}Z` : `${text} UTC`);
}

/** Returns the time that the arguments of `new Date` stand for. */
function timeOf(args: unknown[]): unknown {
  if (args.length > 1) return Date.UTC(...(args as [number]));
  if (args.length === 0 || args[0] === null) return 0;
  const value = args[0]?.valueOf();
  return typeof value === 'string' || typeof value === 'object' ? parseInUTC(value) : value;
}

/** Makes each method that uses local time use UTC. */
function useUTC(methods: Record<string, unknown>): void {
  for (const unit of ['FullYear', 'Month', 'Date', 'Day', 'Hours', 'Minutes', 'Seconds']) {
    methods[`get${unit}`] = methods[`getUTC${unit}`];
    methods[`set${unit}`] = methods[`setUTC${unit}`];
  }
  for (const name of ['toString', 'toDateString', 'toTimeString']) methods[name] = methods.toUTCString;
  Object.assign(methods, {
    getTimezoneOffset: () => 0,
    getYear(this: Date) {
      return this.getUTCFullYear() - 1900;
    },
    setYear(this: Date, year: number) {
      return this.setUTCFullYear(new Date(year, 0).getUTCFullYear());
    },
  });
}

/** Changes Date in place, and returns the constructor that a script must get for it. */
export function frozenDate(): DateConstructor {
  useUTC(Date.prototype as unknown as Record<string, unknown>);
  Object.assign(Date, { now: () => 0, parse: parseInUTC });
  const frozen = new Proxy(Date, {
    apply: () => new Date(0).toString(),
    construct: (target, args, subclass) => Reflect.construct(target, [timeOf(args)], subclass),
  });
  Date.prototype.constructor = frozen;
  return frozen;
}
