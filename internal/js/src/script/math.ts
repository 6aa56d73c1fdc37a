// JavaScript leaves the last bits of these functions to each engine and processor. Here they are made of operations
// that IEEE 754 fixes, so a script gives the same bytes everywhere. They are within a few units of the last place.
//
// The order of the operations is part of the result, so even a change that is equal on paper changes cooked bytes.
// A script may pass a string or a boolean, as it may to the originals, and a unary plus converts it.
const { abs, floor, round, sqrt, LN2, PI } = Math;
const bits = new DataView(new ArrayBuffer(8));

const MOST_POWER = 600;
const powersOfTwo = new Float64Array(2 * MOST_POWER + 1);
for (let power = 0, value = 1; power <= MOST_POWER; power++, value *= 2) {
  powersOfTwo[MOST_POWER + power] = value;
  powersOfTwo[MOST_POWER - power] = 1 / value;
}

/** 2 to an integer power within MOST_POWER of zero. */
const twoTo = (power: number): number => powersOfTwo[(power | 0) + MOST_POWER] as number;

/** The Taylor series of the sine, for angles within π/4. */
function sine(x: number): number {
  const z = x * x;
  const tail = 1 / 362880 + z * (-1 / 39916800 + z * (1 / 6227020800 + z * (-1 / 1307674368000 + z / 355687428096000)));
  return x + x * z * (-1 / 6 + z * (1 / 120 + z * (-1 / 5040 + z * tail)));
}

/** The same for the cosine. */
function cosine(x: number): number {
  const z = x * x;
  const tail = -1 / 3628800 + z * (1 / 479001600 + z * (-1 / 87178291200 + z / 20922789888000));
  return 1 - (z / 2 - z * z * (1 / 24 + z * (-1 / 720 + z * (1 / 40320 + z * tail))));
}

/** The sine of an angle plus some quarter turns. */
function turned(angle: number, quarters: number): number {
  const x = abs(angle) > 1e15 ? angle % (2 * PI) : angle;
  const turns = round(x * (2 / PI));
  // π/2 is in three parts, so that whole multiples of the first two are exact.
  const rest = x - turns * 1.5707963267341256 - turns * 6.077100506303966e-11 - turns * 2.0222662487959506e-21;
  const quadrant = (turns + quarters) & 3;
  const value = quadrant & 1 ? cosine(rest) : sine(rest);
  return quadrant & 2 ? -value : value;
}

const sin = (x: number): number => (x === 0 ? x : turned(x, 0));
const cos = (x: number): number => turned(x, 1);

// ln 2 is in two parts, so that whole multiples of the first are exact.
const LN2_HIGH = 0.6931471803691238;
const LN2_LOW = 1.9082149292705877e-10;

/** e^x − 1, for x within ln 2 / 2. */
function smallExpm1(x: number): number {
  const tail =
    1 / 40320 + x * (1 / 362880 + x * (1 / 3628800 + x * (1 / 39916800 + x * (1 / 479001600 + x / 6227020800))));
  return x + x * x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720 + x * (1 / 5040 + x * tail))))));
}

function exp(x: number): number {
  if (x >= 750) return Infinity;
  if (!(x > -750)) return x < 0 ? 0 : Number.NaN;
  const power = round(x / LN2);
  const fraction = 1 + smallExpm1(x - power * LN2_HIGH - power * LN2_LOW);
  const half = power >> 1; // The whole power may lie beyond the range of twoTo.
  return fraction * twoTo(half) * twoTo(power - half);
}

function expm1(x: number): number {
  if (x === 0) return x;
  return abs(x) < LN2 / 2 ? smallExpm1(+x) : exp(x) - 1;
}

/** ln(1 + f), for 1 + f within a factor of √2 of 1. */
function smallLog1p(f: number): number {
  const s = f / (2 + f);
  const z = s * s;
  const tail = 2 / 13 + z * (2 / 15 + z * (2 / 17 + z * (2 / 19 + z * (2 / 21 + (z * 2) / 23))));
  return f - s * (f - z * (2 / 3 + z * (2 / 5 + z * (2 / 7 + z * (2 / 9 + z * (2 / 11 + z * tail))))));
}

function log(x: number): number {
  if (!(x > 0)) return +x === 0 ? -Infinity : Number.NaN;
  if (+x === Infinity) return Infinity;
  if (x < 1e-300) return log(x * twoTo(200)) - 200 * LN2;
  bits.setFloat64(0, x * Math.SQRT1_2);
  const power = (bits.getUint16(0) >> 4) - 1022;
  const half = power >> 1;
  const fraction = x / twoTo(half) / twoTo(power - half);
  return power * LN2_HIGH + (smallLog1p(fraction - 1) + power * LN2_LOW);
}

function log1p(x: number): number {
  if (x === 0) return x;
  return abs(x) < 0.29 ? smallLog1p(+x) : log(1 + +x);
}

/** e^x, or a whole number that is within its rounding error, so that 8 ** (1 / 3) does not round down to 1. */
function wholeExp(x: number): number {
  const estimate = exp(x);
  return abs(estimate - round(estimate)) < estimate * (1 + abs(x)) * Number.EPSILON ? round(estimate) : estimate;
}

function pow(base: number, exponent: number): number {
  if (typeof base === 'bigint') return base ** exponent; // The bundler turns ** into a call of this.
  const x = +base;
  const y = +exponent;
  if (y === 2) return x * x; // This is by far the commonest use.
  // The language fixes the result in these cases.
  if (x === 0 || !Number.isFinite(x) || !Number.isFinite(y) || (x < 0 && !Number.isInteger(y))) return x ** y;
  if (y === 0.5) return sqrt(x);
  if (!Number.isInteger(y) || (abs(y) > 64 && abs(x) !== 2)) {
    const sign = x < 0 && y % 2 !== 0 ? -1 : 1;
    return sign * wholeExp(y * log(abs(x)));
  }
  // Repeated squaring is exact wherever the result can be.
  let result = 1;
  for (let left = abs(y), square = x; left > 0; left = floor(left / 2), square *= square) {
    if (left % 2 === 1) result *= square;
  }
  if (y > 0) return result;
  return Number.isFinite(result) ? 1 / result : pow(1 / x, -y);
}

/** A result that is a whole number comes out as exactly that. */
function snapped(estimate: number, inverse: (whole: number) => number, x: number): number {
  return abs(estimate - round(estimate)) < 1e-9 && inverse(round(estimate)) === x ? round(estimate) : estimate;
}

function cbrt(x: number): number {
  if (x === 0 || !Number.isFinite(x)) return x;
  const root = Math.sign(x) * exp(log(abs(x)) / 3);
  const refined = root - (root - x / (root * root)) / 3; // This is one step of Newton's method.
  return snapped(refined, (n) => n * n * n, x);
}

/** Two identities bring x within tan(π/8) of zero, where the Taylor series converges quickly. */
function atan(x: number): number {
  if (x === 0) return x;
  if (abs(x) > 1) return (Math.sign(x) * PI) / 2 - atan(1 / x);
  if (abs(x) > 0.4143) return Math.sign(x) * (PI / 4 + atan((abs(x) - 1) / (abs(x) + 1)));
  const z = x * x;
  let sum = 0;
  if (z >= 0.01) {
    sum = z * (1 / 35 - z * (1 / 37 - z * (1 / 39 - z * (1 / 41))));
    sum = z * (1 / 27 - z * (1 / 29 - z * (1 / 31 - z * (1 / 33 - sum))));
    sum = z * (1 / 19 - z * (1 / 21 - z * (1 / 23 - z * (1 / 25 - sum))));
  }
  sum = z * (1 / 11 - z * (1 / 13 - z * (1 / 15 - z * (1 / 17 - sum))));
  sum = z * (1 / 3 - z * (1 / 5 - z * (1 / 7 - z * (1 / 9 - sum))));
  return x - x * sum;
}

const isNegative = (value: number): boolean => value < 0 || Object.is(value, -0);

function atan2(y: number, x: number): number {
  if (Number.isNaN(x) || Number.isNaN(y)) return Number.NaN;
  const diagonal = x === 0 ? 0 : PI / 4; // Two zeros or two infinities have no quotient.
  const acute = abs(x) === abs(y) ? diagonal : atan(abs(y / x));
  const angle = isNegative(x) ? PI - acute : acute;
  return (isNegative(y) ? -1 : 1) * angle;
}

function hypot(...values: number[]): number {
  let largest = 0;
  for (const value of values) if (abs(value) > largest) largest = abs(value);
  if (largest === Infinity) return largest;
  let scale = 1; // It keeps the squares from overflowing or vanishing.
  if (largest > 1e150) scale = twoTo(-600);
  if (largest < 1e-150) scale = twoTo(600);
  let sum = 0;
  for (const value of values) sum += value * scale * (value * scale);
  return sqrt(sum) / scale;
}

function sinh(x: number): number {
  const grown = expm1(abs(x));
  if (grown > 1e20) {
    const root = exp(abs(x) / 2); // e^x itself overflows a little before the result does.
    return Math.sign(x) * ((root / 2) * root);
  }
  return Math.sign(x) * ((grown + grown / (grown + 1)) / 2);
}

function asinh(x: number): number {
  if (abs(x) > 1e20) return Math.sign(x) * (log(abs(x)) + LN2);
  return Math.sign(x) * log1p(abs(x) + (x * x) / (1 + sqrt(1 + x * x)));
}

function acosh(x: number): number {
  if (x < 1) return Number.NaN;
  return x > 1e20 ? log(x) + LN2 : log1p(x - 1 + sqrt((x - 1) * (x + 1)));
}

let seed = 0x2545f491;

/** The same sequence in every run: Marsaglia's xorshift. */
function random(): number {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return (seed >>> 0) / 4294967296;
}

/** The members of Math to replace. The language fixes the results of the rest. */
export const portableMath = {
  ...{ sin, cos, exp, expm1, log, log1p, pow, cbrt, atan, atan2, hypot, sinh, asinh, acosh, random },
  tan: (x: number) => sin(x) / cos(x),
  asin: (x: number) => atan2(x, sqrt((1 - x) * (1 + x))),
  acos: (x: number) => atan2(sqrt((1 - x) * (1 + x)), x),
  log2: (x: number) => snapped(log(x) / LN2, (n) => pow(2, n), x),
  log10: (x: number) => snapped(log(x) / Math.LN10, (n) => Number(`1e${n}`), x),
  cosh: (x: number) => (abs(x) > 50 ? sinh(abs(x)) : (exp(x) + exp(-x)) / 2),
  tanh: (x: number) => (abs(x) > 20 ? Math.sign(x) : expm1(2 * x) / (expm1(2 * x) + 2)),
  atanh: (x: number) => (log1p(x) - log1p(-x)) / 2,
};
