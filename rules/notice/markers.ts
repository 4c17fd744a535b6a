// Reads the number, letter or bullet that opens a heading or an item of a list.

/** One way to read a marker: "i." is the ninth letter, or the first Roman numeral. */
export interface Count {
  /** The first marker of such a list, such as `A.`, `(1)` or `•`. */
  readonly style: string;
  /** Zero for a bullet. */
  readonly ordinal: number;
}

export interface Marker {
  /** The marker without its punctuation. Empty for a bullet. */
  readonly label: string;
  readonly counts: readonly Count[];
  /** The marker has the word, as in "Question 7". */
  readonly saysQuestion: boolean;
  readonly rest: string;
}

const QUESTION =
  /^(?:(?:Directed )?Question|QUESTION|Q|(?:Issue|Request for Comment)(?= \S+[.:] ))[ .#-]{0,2}(?:No\. ?)?((?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,2})*[a-z]?)(?:[.:)—–]+\s*|\s+|$)/;
const NUMBERED =
  /^(?:(\()?([A-Z]?\d{1,3}[a-z]?|[a-zA-Z]|[ivx]{2,6}|[IVX]{2,6})([.)])|([A-Z]?\d{0,2}(?:\.\d{1,2})+)\.?)\s+(?=\S)/;
const BULLET = /^(?:([•●▪◦○]|\+\+|—|--)\s*|([o*-])\s+)(?=\S)/;
const ROMAN_DIGITS: Readonly<Record<string, number>> = { i: 1, v: 5, x: 10 };

function romanValue(numeral: string): number {
  const digits = Array.from(numeral.toLowerCase(), (digit) => ROMAN_DIGITS[digit]!);
  return digits.reduce((sum, digit, at) => sum + (digit < (digits[at + 1] ?? 0) ? -digit : digit), 0);
}

function countsOf(label: string, styled: (first: string) => string): Count[] {
  if (/\d/.test(label)) {
    const first = label.replaceAll(/\d+/g, '1').replace(/[A-Z]/, 'A').replace(/[a-z]/, 'a');
    const ordinal = /\d$/.test(label)
      ? Number(/\d+$/.exec(label)![0])
      : label.charCodeAt(label.length - 1) % 32;
    return [{ style: styled(first), ordinal }];
  }
  const isUpper = label < 'a';
  const counts: Count[] = [];
  if (/^[ivx]+$/i.test(label))
    counts.push({ style: styled(isUpper ? 'I' : 'i'), ordinal: romanValue(label) });
  if (label.length === 1)
    counts.push({ style: styled(isUpper ? 'A' : 'a'), ordinal: label.charCodeAt(0) % 32 });
  return counts;
}

export function markerOf(text: string): Marker | undefined {
  const question = QUESTION.exec(text);
  const numbered = question ? null : NUMBERED.exec(text);
  const found = question ?? numbered ?? BULLET.exec(text);
  if (!found) return undefined;
  const rest = text.slice(found[0].length);
  if (question) {
    return { label: question[1]!, counts: [{ style: 'Q1', ordinal: 0 }], saysQuestion: true, rest };
  }
  if (!numbered)
    return { label: '', counts: [{ style: found[1] ?? found[2]!, ordinal: 0 }], saysQuestion: false, rest };
  const [, opening = '', simple, closing = '', dotted] = numbered;
  const label = simple ?? dotted!;
  return { label, counts: countsOf(label, (first) => opening + first + closing), saysQuestion: false, rest };
}
