// Reduces a name to the words that tell one submitter from another.

import { wordsOf } from '../language/words.ts';

/** Each way to write a legal form, with its short form. */
const LEGAL_FORMS: ReadonlyMap<string, string> = new Map([
  ...'inc corp co ltd llc llp lp plc pllc pc gmbh ag'.split(' ').map((form) => [form, form] as const),
  ['incorporated', 'inc'],
  ['corporation', 'corp'],
  ['company', 'co'],
  ['limited', 'ltd'],
]);

const MINOR_WORDS = new Set(['of', 'for', 'the', 'and', 'on', 'in', 'to', 'at']);
// Two letters are more often a degree or a state than an acronym.
const [SHORTEST_ACRONYM, LONGEST_ACRONYM] = [3, 12];

export interface Spelling {
  /** Names with one key differ only in case, punctuation, "The", "and", or their own acronym. */
  readonly key: string;
  /** The key without its legal form. Absent if the name has none. */
  readonly stem?: string;
  /** The acronym that the name gives beside its words. */
  readonly acronym?: string;
  /** The first letters of the main words. */
  readonly initials: string;
}

const initialsOf = (words: readonly string[]): string => words.map((word) => word[0]).join('');

const mainInitialsOf = (words: readonly string[]): string =>
  initialsOf(words.filter((word) => !MINOR_WORDS.has(word) && !LEGAL_FORMS.has(word)));

function abbreviates(acronym: string, words: readonly string[]): boolean {
  if (acronym.length < SHORTEST_ACRONYM || acronym.length > LONGEST_ACRONYM) return false;
  return acronym === mainInitialsOf(words) || acronym === initialsOf(words);
}

/** Makes one word of "U.S.", of "L.L.C." and of "Children's". */
function joinLetters(words: readonly string[]): string[] {
  const joined: string[] = [];
  for (const [at, word] of words.entries()) {
    const joins = at > 0 && word.length === 1 && (word === 's' || words[at - 1]!.length === 1);
    joined.push(joins ? joined.pop()! + word : word);
  }
  return joined;
}

const withoutArticle = (words: string[]): string[] =>
  words.length > 1 && words[0] === 'the' ? words.slice(1) : words;

function splitAcronym(words: string[]): { words: string[]; acronym?: string } {
  const [before, after] = [words.slice(0, -1), withoutArticle(words.slice(1))];
  if (abbreviates(words.at(-1)!, before)) return { words: before, acronym: words.at(-1) };
  return abbreviates(words[0]!, after) ? { words: after, acronym: words[0] } : { words };
}

export function spellingOf(name: string): Spelling {
  const all = wordsOf(name);
  if (all.length === 0) return { key: name.trim(), initials: '' };
  const kept = all.length > 1 ? all.filter((word, at) => at === 0 || word !== 'and') : all;
  const { words, acronym } = splitAcronym(withoutArticle(joinLetters(kept)));
  const initials = mainInitialsOf(words);
  const form = words.length > 1 ? LEGAL_FORMS.get(words.at(-1)!) : undefined;
  if (!form) return { key: words.join(' '), acronym, initials };
  const stem = words.slice(0, -1).join(' ');
  return { key: `${stem} ${form}`, stem, acronym, initials };
}

/**
 * Returns the key that each short name stands for: "Google" for "Google LLC", and an acronym for the name that
 * spells it out. A short name that fits two of the organizations stands for neither.
 */
export function shortNamesOf(organizations: readonly Spelling[]): Map<string, string> {
  const stems = soleKeys(organizations.flatMap(({ stem, key }) => (stem ? [[stem, key] as const] : [])));
  const fullKeyOf = (key: string): string => stems.get(key) ?? key;
  const spelledOut = new Set(organizations.map(({ acronym }) => acronym));
  const acronyms = soleKeys(
    organizations.flatMap(({ acronym, initials, key }) =>
      [acronym ?? initials, initials]
        .filter((letters) => spelledOut.has(letters))
        .map((letters) => [letters, fullKeyOf(key)] as const),
    ),
  );
  return new Map([...acronyms, ...stems]);
}

function soleKeys(pairs: readonly (readonly [short: string, key: string])[]): Map<string, string> {
  const keys = new Map(pairs);
  for (const [short, key] of pairs) if (keys.get(short) !== key) keys.delete(short);
  return keys;
}
