// Tells which phrases may name a person or the agency. The outline is committed, so a doubtful name is left out.

import { isEnglishWord } from '../../../rules/layout/english.ts';
import { OFFICES, TITLES } from './plain-words.ts';
import type { Term } from './terms.ts';
import { isCapitalized, type Word } from './words.ts';

// A capitalized phrase is taken for a person's name unless this share of its uses shows otherwise.
const LEAST_SHARE_AS_THING = 0.2;
const LEAST_SHARE_IN_LOWER_CASE = 0.2;

/** Returns the keys of up to two capitalized words. */
function nameAt(words: readonly Word[], at: number): string[] {
  const next = words.slice(at, at + 2);
  const end = next.findIndex((word) => !word.key || !isCapitalized(word));
  return next.slice(0, end < 0 ? undefined : end).map(({ key }) => key);
}

/** A people is named in the singular and the plural, and a person is not. */
function hasBothNumbers({ wordings, uses }: Term): boolean {
  const plural = [...wordings].reduce((sum, [typed, times]) => sum + (/s$/i.test(typed) ? times : 0), 0);
  return Math.min(plural, uses - plural) >= Math.max(2, LEAST_SHARE_AS_THING * uses);
}

export class Names {
  /** The letters that open the docket's id. */
  readonly #agency: string;
  /** The words of submitters' names, and those that follow a title. */
  readonly #personal = new Set<string>();
  readonly #fullNames = new Set<string>();
  /** The words of names such as "Department of the Interior". */
  readonly #official = new Set(['of']);

  constructor(docket: string) {
    this.#agency = /^[a-z]*/.exec(docket.toLowerCase())![0];
  }

  addPerson(name: readonly Word[]): void {
    const keys = name.flatMap(({ key }) => key || []);
    for (const key of keys) this.#personal.add(key);
    for (const first of keys.slice(0, 4))
      for (const last of keys.slice(-4)) this.#fullNames.add(`${first} ${last}`);
  }

  addNamedIn(words: readonly Word[]): void {
    for (const [at, { folded }] of words.entries()) {
      if (TITLES.has(folded)) for (const key of nameAt(words, at + 1)) this.#personal.add(key);
      if (!OFFICES.has(folded) || words[at + 1]?.folded !== 'of') continue;
      const name = nameAt(words, at + (words[at + 2]?.folded === 'the' ? 3 : 2));
      for (const key of [words[at]!.key, ...name]) this.#official.add(key);
    }
  }

  mayBePerson(term: Term): boolean {
    const { keys, uses, inLowerCase, coined, asThing } = term;
    if (keys.some((key, at) => at > 0 && this.#fullNames.has(`${keys[at - 1]} ${key}`))) return true;
    if (keys.some((key) => this.#personal.has(key) && !isEnglishWord(key))) return true;
    if (inLowerCase >= LEAST_SHARE_IN_LOWER_CASE * uses) return false;
    if (keys.some((key) => TITLES.has(key)) || keys.every((key) => this.#personal.has(key))) return true;
    return 2 * coined < uses && asThing < LEAST_SHARE_AS_THING * uses && !hasBothNumbers(term);
  }

  /** Finds the agency's acronym, the end of it, capitalized words whose initials are in it, and any department's name. */
  isAgency({ keys, uses, inLowerCase, coined }: Term): boolean {
    const agency = this.#agency;
    if (keys.some((key) => key === agency || `${key}s` === agency)) return true;
    if (2 * coined >= uses) return keys.some((key) => agency.endsWith(key));
    const initials = keys.flatMap((key) => (key === 'of' ? [] : key[0]!)).join('');
    if (keys.length === 1 || 2 * inLowerCase >= uses) return false;
    return agency.includes(initials) || keys.every((key) => this.#official.has(key));
  }
}
