// Finds the long runs of words that the letters of different organizations have in common.

import { hashPhrases } from '../../../rules/notice/words.ts';

/** Shorter runs are stock phrases, the titles of rules, and citations. */
export const FEWEST_SHARED_WORDS = 40;
/** Stands for a word that no run may have. */
export const BREAK = -1;

export interface Letter {
  readonly organization: string;
  /** The letter's group, or else its own id. */
  readonly campaign: string;
  /** A hash of each word. */
  readonly words: readonly number[];
}

export interface Holder<Of extends Letter> {
  readonly letter: Of;
  /** The number of the run's first word in the letter. */
  readonly at: number;
}

export interface SharedRun<Of extends Letter> {
  readonly holders: readonly Holder<Of>[];
  readonly length: number;
  /** The holders' organizations, sorted. */
  readonly organizations: readonly string[];
}

/** Returns a hash of the window that starts at each word, or BREAK where it has one. */
function windowsOf({ words }: Letter): Int32Array {
  const windows = Int32Array.from(hashPhrases({ hashes: words, starts: [], ends: [] }, FEWEST_SHARED_WORDS));
  for (const [at, word] of words.entries())
    if (word === BREAK) windows.fill(BREAK, Math.max(0, at - FEWEST_SHARED_WORDS + 1), at + 1);
  return windows;
}

/** Sorting finds the repeats in a fraction of the memory that a map of every window would take. */
function repeatsIn(lists: readonly Int32Array[]): Set<number> {
  const all = new Int32Array(lists.reduce((sum, { length }) => sum + length, 0));
  let filled = 0;
  for (const list of lists) all.set(list, (filled += list.length) - list.length);
  all.sort();
  return new Set(
    all.filter((window, at) => window !== BREAK && window === all[at - 1] && window !== all[at - 2]),
  );
}

function agreeAt(holders: readonly Holder<Letter>[], offset: number): boolean {
  const word = holders[0]!.letter.words[holders[0]!.at + offset] ?? BREAK;
  return word !== BREAK && holders.every(({ letter, at }) => letter.words[at + offset] === word);
}

const organizationsOf = (holders: readonly Holder<Letter>[]): string[] =>
  [...new Set(holders.map(({ letter }) => letter.organization))].sort();

/** Copies of one form letter are a campaign, and an organization may repeat itself. */
const isShared = (holders: readonly Holder<Letter>[]): boolean =>
  organizationsOf(holders).length > 1 &&
  holders.some(({ letter }) => letter.campaign !== holders[0]!.letter.campaign);

/** Every holder has the whole run, word for word. Runs with the most holders come first, and none overlaps another. */
export function sharedRunsIn<Of extends Letter>(letters: readonly Of[]): SharedRun<Of>[] {
  const windows = letters.map(windowsOf);
  const repeats = repeatsIn(windows);
  const holdersOf = new Map<number, Holder<Of>[]>();
  for (const [number, letter] of letters.entries()) {
    for (const [at, window] of windows[number]!.entries()) {
      if (!repeats.has(window)) continue;
      const holders = holdersOf.get(window) ?? holdersOf.set(window, []).get(window)!;
      if (holders.at(-1)?.letter !== letter) holders.push({ letter, at });
    }
  }
  const claimed = new Map(letters.map((letter) => [letter, new Uint8Array(letter.words.length)]));
  const isFree = (holders: readonly Holder<Of>[], offset: number): boolean =>
    holders.every(({ letter, at }) => !claimed.get(letter)![at + offset]) && agreeAt(holders, offset);
  const runs: SharedRun<Of>[] = [];
  for (const seeds of [...holdersOf.values()].filter(isShared).sort((a, b) => b.length - a.length)) {
    let [from, to] = [0, 0];
    while (isFree(seeds, to)) to++;
    // Part of the window is in an earlier run, or two windows had the same hash by chance.
    if (to < FEWEST_SHARED_WORDS) continue;
    while (isFree(seeds, from - 1)) from--;
    for (const { letter, at } of seeds) claimed.get(letter)!.fill(1, at + from, at + to);
    const holders = seeds.map(({ letter, at }) => ({ letter, at: at + from }));
    runs.push({ holders, length: to - from, organizations: organizationsOf(holders) });
  }
  return runs;
}
