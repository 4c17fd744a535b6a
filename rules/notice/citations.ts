// Reads the ways in which a letter cites a notice. What a citation refers to is settled in `resolver.ts`.

export interface Citation {
  readonly kind: 'question' | 'section' | 'regulation' | 'page';
  /** Each question, section or page that is named, as `6.i`, `III.B.2`, `414.1305` or `23782`. */
  readonly numbers: readonly string[];
  readonly start: number;
  readonly end: number;
  /** The citation says that it is to the notice, as in "section III of the proposed rule". */
  readonly namesNotice: boolean;
  readonly volume?: number;
}

// A longer range is a way to name the whole notice.
const LONGEST_RANGE = 12;
const NEAR = 60;

const QUESTION_NUMBER = String.raw`(?:[A-Z][.-]?)?\d{1,3}(?:\.\d{1,2})*(?:[a-z]\b|\.(?:[ivx]{2,4}|[a-z])\b|\b)(?: ?\((?:[ivx]{2,4}|[a-z])\))*(?![.,]?\d{3}|%)`;
const JOINER = String.raw`(?: ?[-–] ?| through | to |,? (?:and|&) |, ?)(?:#|Q)?`;
const QUESTIONS = new RegExp(
  String.raw`\b(?:(?:[Qq]uestion|QUESTION)([sS])? ?(?:#|[Nn]os?\.|[Nn]umbers?)? ?|(Q)[.#]? ?)(${QUESTION_NUMBER}(?:${JOINER}${QUESTION_NUMBER}){0,20})`,
  'g',
);
const SECTION =
  /(\b(?:[Ss]ections?|SECTION|[Pp]art|[Uu]nit) |§ ?)?(?<![\w.(/-])([IVX]{1,6})((?:\. ?(?:[A-Z]\b(?=[.,:;)]|$)|\d{1,2}\b(?=\.))|\.(?:[A-Za-z]|\d{1,2}|[ivx]{2,4})\b|\.?\((?:[A-Za-z]|\d{1,2}|[ivx]{2,4})\)){0,6})(?![\w-])/g;
const REGULATION = /(?:§§? ?|\bC\.?F\.?R\.? (?:§§? ?)?|\b[Ss]ec(?:tion|\.) )(\d+[a-z]?\.\d+[a-z]?(?:-\d+)?)/g;
const PAGE =
  /\b(\d{2,3}) (?:FR|F\.R\.|Fed\.? ?Reg\.?|Federal Register),? ?(?:(?:\d{1,3},?\d{3}|\d{1,3})(?:,? at ?|, ?)|at ?)?(\d{1,3},?\d{3}|\d{1,3})\b(?: ?[-–] ?([\d,]*\d))?/g;
// One test of a whole comment saves four of each paragraph.
const ANY =
  /[Qq]uestion|QUESTION|\bQ[.#]? ?\d|§|\b[IVX]+[.(]\w|(?:ection|ECTION|art|nit|ec\.) [IVX\d]|FR|F\.R\.|Fed(?:eral|\.)? ?Reg/;

const THE_NOTICE =
  /^[.,]? (?:of|in|from) (?:the|this|your|its) (?:\S+ ){0,4}?(?:rule(?:making)?|notice|preamble|proposal|request|RFI|A?NPRM?)\b/i;
const ANOTHER_TEXT =
  /^[.,]? \(?(?:above|below|infra|supra|(?:of|in|on|from) (?:the|this|these|our|my|their|its|a|Form|Appendix)\b|in (?:Section|Part) \d)/i;
const OTHER_QUESTIONS =
  /\b(?:research|survey|poll|interview|study|exam|test|ballot|form|FAQs?|asked|(?:section|part) \d+,?)\W*$/i;
const ANSWERING =
  /(?:^\W*|\b(?:(?:respon\w+|answers?|answering|reply|regard|respect|as) to|regarding|re:?|on|see|answering) )$/i;

export const mayCite = (text: string): boolean => ANY.test(text);

/** `6(i)`, `6.i` and `6i` are one number. */
export const plainNumber = (number: string): string =>
  (number.match(/\d+|[a-z]+/gi) ?? []).join('.').toLowerCase();

const range = (first: number, last: number): string[] =>
  last > first && last - first < LONGEST_RANGE
    ? Array.from({ length: last - first + 1 }, (_, at) => String(first + at))
    : [];

function questionNumbers(list: string, isPlural: boolean): string[] {
  const items = list.split(/,? (?:and|&) |, ?/).map((item) => item.replaceAll(/[#Q]/g, ''));
  // In "Question 3, 40 hospitals answered", only the first number is a question.
  const listed = isPlural || /\b(?:and|Q)/.test(list) ? items : items.slice(0, 1);
  return listed.flatMap((item) => {
    const [, first, last] = /^(\d+)(?: ?[-–] ?| through | to )(\d+)$/.exec(item) ?? [];
    return first && (isPlural || list.includes('Q')) ? range(Number(first), Number(last)) : item;
  });
}

function pageNumbers(first: string, last = ''): string[] {
  const [from, to] = [first.replace(',', ''), last.replace(',', '')];
  // The last page is often given by its last digits: 23782-84.
  return to ? range(Number(from), Number(from.slice(0, Math.max(0, from.length - to.length)) + to)) : [from];
}

export function citationsIn(text: string): Citation[] {
  const citations: Citation[] = [];
  function add(kind: Citation['kind'], match: RegExpExecArray, numbers: string[], volume?: number): void {
    const [start, end] = [match.index, match.index + match[0].length];
    const after = text.slice(end, end + NEAR);
    const namesNotice = THE_NOTICE.test(after);
    const isToAnotherText =
      (kind === 'question' || kind === 'section') && !namesNotice && ANOTHER_TEXT.test(after);
    if (!isToAnotherText) citations.push({ kind, numbers, start, end, namesNotice, volume });
  }
  for (const match of text.matchAll(QUESTIONS)) {
    const before = text.slice(Math.max(0, match.index - NEAR), match.index);
    const after = text.slice(match.index + match[0].length).slice(0, NEAR);
    // "Q2" is as often a quarter of a year.
    const isQuarter =
      match[2] &&
      (!ANSWERING.test(before) ||
        /^,? (?:of )?(?:'|FY|CY|\d{4})|^ (?:earnings|results|revenue)/i.test(after));
    if (!isQuarter && !OTHER_QUESTIONS.test(before))
      add('question', match, questionNumbers(match[3]!, Boolean(match[1])));
  }
  for (const match of text.matchAll(SECTION))
    if (match[1] || match[3]) add('section', match, [match[2]! + match[3]!]);
  for (const match of text.matchAll(REGULATION)) add('regulation', match, [match[1]!]);
  for (const match of text.matchAll(PAGE))
    add('page', match, pageNumbers(match[2]!, match[3]), Number(match[1]));
  return citations;
}
