// The order of texts in English, as Unicode's collation gives it for the Latin alphabet. Node has this from ICU and
// QuickJS lacks it, so both use this one. Characters of other writing systems follow z, by code point.
//
// Two texts are compared by their base letters first, then by their accents, and last by their letter case.

/** The options of localeCompare, once they have been checked. */
export interface Collation {
  sensitivity: 'base' | 'accent' | 'case' | 'variant';
  caseFirst: 'lower' | 'upper' | 'false';
  numeric: boolean;
  ignorePunctuation: boolean;
}

const punctuation = '\t\n\v\f\r _-,;:!?.\'"()[]{}@*/\\&#%';
const asciiOrder = `${punctuation}\`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz`;

/** Acute, grave, breve, circumflex, caron, ring, diaeresis, double acute, tilde, dot, slash, cedilla, ogonek, macron. */
const accentOrder = '\u0301\u0300\u0306\u0302\u030c\u030a\u0308\u030b\u0303\u0307\u0338\u0327\u0328\u0304';

/** The letters that Unicode does not decompose, but that sort as others with an accent. */
const spellings: Record<string, string> = {
  ß: 's\u036fs',
  æ: 'a\u036fe',
  œ: 'o\u036fe',
  ø: 'o\u0338',
  đ: 'd\u0335',
  ł: 'l\u0335',
};

const isAccent = (character: string) => character >= '\u0300' && character <= '\u036f';

/** Returns a character that sorts where another does in an order. Those that the order lacks sort after it. */
function weightOf(character: string, order: string): string {
  const position = order.indexOf(character);
  return position < 0 ? character : String.fromCharCode(position + 2);
}

/** The weights of one text. None is \0, which can therefore part the levels of a key. */
class Weights {
  letters = '';
  accents = '';
  cases = '';

  constructor(private readonly collation: Collation) {}

  addLetter(weight: string, isUpper: boolean): void {
    this.letters += weight;
    this.accents += '\x01';
    this.cases += isUpper === (this.collation.caseFirst === 'upper') ? '\x01' : '\x02';
  }

  /** A number sorts where the digits do, and a longer one after a shorter. */
  addNumber(digits: string): void {
    const number = digits.replace(/^0+(?=.)/, '');
    this.addLetter(weightOf('0', asciiOrder) + String.fromCharCode(number.length) + number, false);
  }

  addCharacter(character: string): void {
    const isControl = character < '\x80' && !asciiOrder.includes(character.toLowerCase());
    if (isControl || (this.collation.ignorePunctuation && punctuation.includes(character))) return;
    const lower = character.toLowerCase();
    for (const part of spellings[lower] ?? lower) {
      if (isAccent(part)) this.accents += weightOf(part, accentOrder);
      else this.addLetter(weightOf(part, asciiOrder), lower !== character);
    }
  }

  key(): string {
    const { sensitivity } = this.collation;
    const accents = sensitivity === 'accent' || sensitivity === 'variant' ? this.accents : '';
    const cases = sensitivity === 'case' || sensitivity === 'variant' ? this.cases : '';
    return `${this.letters}\0${accents}\0${cases}`;
  }
}

/** Returns a text whose plain order among such texts is the collation's order. */
function keyOf(text: string, collation: Collation): string {
  const weights = new Weights(collation);
  for (const token of text.normalize('NFD').match(/\d+|\D/gu) ?? []) {
    if (collation.numeric && token >= '0' && token < ':') weights.addNumber(token);
    else for (const character of token) weights.addCharacter(character);
  }
  return weights.key();
}

/** A sort compares each text many times, so this many keys are kept. */
const keptKeys = 1 << 16;

/** Returns the function that compares two texts under a collation. */
export function comparatorOf(collation: Collation): (a: string, b: string) => number {
  const keys = new Map<string, string>();
  function cachedKey(text: string): string {
    let key = keys.get(text);
    if (key === undefined) {
      if (keys.size === keptKeys) keys.clear();
      key = keyOf(text, collation);
      keys.set(text, key);
    }
    return key;
  }
  return (a, b) => {
    const first = cachedKey(a);
    const second = cachedKey(b);
    if (first === second) return 0;
    return first < second ? -1 : 1;
  };
}
