// Lists the other forms of a word or a phrase: singular and plural, possessive, and joined or spaced.
// Most of the forms listed are in no text, and cost one quick look-up. Non-goal: stemming.

import type { Wording } from './query.ts';

type Words = readonly string[];

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** These have no plural, and are no half of a compound: "notable" is not "not able". */
const FUNCTION_WORDS =
  setOf(`a an and any are as at be but by do does for from had has have he her his how i if in
  is it its me my no not of on or our she so than that the their them then there these they this thus to us was we
  were what when which who will with you`);
const NOT_PLURALS = setOf('news means series species aids');
const PREFIXES = setOf('anti bi co de e ex inter intra mid multi non post pre re semi sub tele un');
const PARTICLES = setOf('in on up');
const IRREGULAR =
  `child:children person:people man:men woman:women foot:feet tooth:teeth mouse:mice life:lives
  wife:wives knife:knives half:halves shelf:shelves wolf:wolves calf:calves thief:thieves leaf:leaves
  criterion:criteria phenomenon:phenomena datum:data memorandum:memoranda curriculum:curricula bacterium:bacteria
  index:indices appendix:appendices matrix:matrices analysis:analyses crisis:crises diagnosis:diagnoses
  hypothesis:hypotheses prosthesis:prostheses basis:bases`
    .split(/\s+/)
    .map((pair) => pair.split(':'));

const SHORTEST_HALF = 3;
const LONGEST_COMPOUND = 24;
// In a longer phrase, which is usually a quotation, only the last word varies.
const LONGEST_VARIED_PHRASE = 6;

function pluralsOf(word: string): string[] {
  if (/(?:s|x|z|sh)$/.test(word)) return [`${word}es`];
  if (/[^aeiou]y$/.test(word)) return [`${word.slice(0, -1)}ies`, `${word}s`];
  return /(?:ch|..o)$/.test(word) ? [`${word}es`, `${word}s`] : [`${word}s`];
}

/** Returns the plurals of a singular, or the singulars of a plural. */
function otherNumbersOf(word: string): string[] {
  if (FUNCTION_WORDS.has(word) || NOT_PLURALS.has(word) || !/^[a-z].|\ds?$/.test(word) || /^\d+$/.test(word))
    return [];
  const irregular = IRREGULAR.find((pair) => pair.includes(word))?.filter((other) => other !== word) ?? [];
  const singulars = [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`].filter(
    (singular) => singular.length > 1 && pluralsOf(singular).includes(word),
  );
  const plurals = /[^sua]s$/.test(word) ? [] : pluralsOf(word);
  return [...irregular, ...singulars, ...plurals].filter(
    (other) => !FUNCTION_WORDS.has(other) && !NOT_PLURALS.has(other),
  );
}

function splitsOf(word: string, isPrefix: boolean): Words[] {
  if (/^[1-9]\d{3,14}$/.test(word)) return isPrefix ? [] : [word.split(/(?=(?:\d{3})+$)/)];
  if (word.length > LONGEST_COMPOUND) return [];
  const runs = word.match(/\d+|\D+/g)!;
  if (/\d/.test(word)) return runs.length > 1 ? [runs] : [];
  const isHalf = (half: string): boolean => half.length >= SHORTEST_HALF && !FUNCTION_WORDS.has(half);
  return Array.from(word.slice(1), (_, at) => [word.slice(0, at + 1), word.slice(at + 1)] as const).filter(
    ([head, tail]) =>
      PREFIXES.has(head) ? isHalf(tail) : !isPrefix && isHalf(head) && (isHalf(tail) || PARTICLES.has(tail)),
  );
}

function canJoin(head: string, tail: string, typed: string): boolean {
  if (/\d$/.test(head) && /^\d/.test(tail)) return false;
  const isHyphenated = typed.toLowerCase().includes(`${head}-${tail}`);
  return isHyphenated || /^\d/.test(tail) || !(FUNCTION_WORDS.has(head) || FUNCTION_WORDS.has(tail));
}

/** Returns the words with one word split, or two joined, or all the parts of one typed word joined. */
function spacingsOf({ words, typed, prefix }: Wording): Words[] {
  const withoutCommas = (typed.match(/\d{1,3}(?:,\d{3})+/g) ?? []).map((number) =>
    ` ${words.join(' ')} `
      .replace(` ${number.replaceAll(',', ' ')} `, ` ${number.replaceAll(',', '')} `)
      .trim()
      .split(' '),
  );
  const joins = words.slice(1).map((word, at) => canJoin(words[at]!, word, typed));
  return [
    ...withoutCommas,
    ...words.flatMap((word, at) =>
      splitsOf(word, prefix && at === words.length - 1).map((parts) => words.toSpliced(at, 1, ...parts)),
    ),
    ...joins.flatMap((isJoined, at) =>
      isJoined ? [words.toSpliced(at, 2, words[at]! + words[at + 1]!)] : [],
    ),
    ...(!/\s/.test(typed) && joins.every(Boolean) ? [[words.join('')]] : []),
  ];
}

/** Varies each word but the last. The index holds "patient's" as the two words `patient` and `s`. */
const inflectionsOf = (words: Words): Words[] =>
  words.slice(0, -1).flatMap((word, at) => {
    const numbers = otherNumbersOf(word);
    if (words[at + 1] === 's') return [word, ...numbers].map((other) => words.toSpliced(at, 2, other));
    const owners = numbers.length > 0 ? [word, ...numbers].filter((owner) => !owner.endsWith('s')) : [];
    return [
      ...numbers.map((other) => words.with(at, other)),
      ...owners.map((owner) => words.toSpliced(at, 1, owner, 's')),
    ];
  });

/** Writes a form as it is usually printed. */
const labelOf = (words: Words): string =>
  words
    .map((word, at) => {
      const before = words[at - 1];
      if (before === undefined) return word;
      if (word === 's') return "'s";
      if (/^\d{1,3}$/.test(before) && /^\d{3}$/.test(word)) return `,${word}`;
      return `${PREFIXES.has(before) || /^\D \d/.test(`${before} ${word}`) ? '-' : ' '}${word}`;
    })
    .join('');

export function formsOf(wording: Wording): Wording[] {
  const { words, prefix } = wording;
  if (words.length === 0) return [];
  const isVaried = words.length <= LONGEST_VARIED_PHRASE;
  const stems = [words, ...(isVaried ? [...spacingsOf(wording), ...inflectionsOf(words)] : [])];
  const all = stems.flatMap((stem) => [
    stem,
    ...(prefix ? [] : otherNumbersOf(stem.at(-1)!).map((last) => stem.with(-1, last))),
  ]);
  const distinct = new Map(all.map((form) => [form.join(' '), form]));
  distinct.delete(words.join(' '));
  return Array.from(distinct.values(), (form) => {
    const typed = labelOf(form);
    // 12000 is not to be found in 12,000,000.
    const opensSum = wording.opensSum || /^\d+,\d/.test(typed);
    return {
      ...wording,
      words: form,
      typed,
      opensSum,
      closesSum: wording.closesSum || /\d,\d+$/.test(typed),
    };
  });
}
