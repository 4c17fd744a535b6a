// Decides which organization, if any, a comment's own words say that it is from.

import type { Passage } from '../../../../rules/index.ts';
import { looksLikeOrganization } from '../../../../rules/names/kinds.ts';
import { type Spelling, spellingOf } from '../../../../rules/names/spelling.ts';
import { type Clue, cluesIn, STRONG } from './clues.ts';
import { type Letter, letterIn } from './letter.ts';

// A cover note and its letter come first. Later files are exhibits, which others wrote.
const FILES_READ = 2;
// No letter has more, and a list of signers would make the comparison of clues quadratic.
const MOST_CLUES = 100;

const DISCLAIMER =
  /\b(?:personal|individual|private) capacity|identification (?:purposes )?only|\b(?:views|opinions)\b[^.]{0,60}\bmy own|\bmy (?:own )?personal (?:views|opinions)/i;
// A federal agency is the addressee of every comment, even of one with no address.
const FEDERAL = /^(?:(?:us|united states) )?(?:department|bureau|office|administration|agency|commission)\b/;

type SpelledClue = Clue & Spelling;

/** Returns whether two names may be one body's, as an acronym or the first words of a name may. */
function agree(a: Spelling, b: Spelling): boolean {
  const shortens = (short: Spelling, long: Spelling): boolean =>
    short.key === long.initials || `${long.key} `.startsWith(`${short.stem ?? short.key} `);
  return shortens(a, b) || shortens(b, a);
}

function isAddressee({ key, initials }: Spelling, letters: readonly Letter[], agency: string): boolean {
  if (FEDERAL.test(key) || key === agency || initials === agency) return true;
  return letters.some(({ addressee }) =>
    addressee.some(({ text }) => ` ${spellingOf(text).key} `.includes(` ${key} `)),
  );
}

/** Each kind of evidence counts once, however often a letter repeats it. */
function supportFor(clue: SpelledClue, clues: readonly SpelledClue[]): number {
  const weights = new Map<string, number>();
  for (const { evidence, weight } of clues.filter((other) => agree(clue, other)))
    weights.set(evidence, Math.max(weight, weights.get(evidence) ?? 0));
  return [...weights.values()].reduce((sum, weight) => sum + weight, 0);
}

/** Of several forms of one name, the one to suggest is spelled out, and not in capitals. */
const fitnessOf = ({ name, weight }: Clue): number =>
  4 * Number(looksLikeOrganization(name)) + 3 * Number(/\p{Ll}|^\S+$/u.test(name)) + weight;

function lettersIn(passages: readonly Passage[]): Letter[] {
  const files = [...new Set(passages.map(({ attachment }) => attachment))];
  return files
    .slice(0, FILES_READ + Number(files[0] === null))
    .map((file) => letterIn(passages.filter(({ attachment }) => attachment === file)));
}

/** Returns the best evidence for the author. `submitter` is the name in the record, which is taken for a person's. */
export function authorOf(
  passages: readonly Passage[],
  docket: string,
  submitter: string | null,
): Clue | undefined {
  const letters = lettersIn(passages);
  const lines = letters.flatMap(({ opening, signature }) => [...opening, ...signature]);
  if (lines.some(({ text }) => DISCLAIMER.test(text))) return undefined;
  const agency = docket.split(/[-_]/, 1)[0]!.toLowerCase();
  const signers = letters.flatMap(({ signer }) => signer ?? []);
  const people = [submitter ?? '', ...signers]
    .filter((name) => name.includes(' ') && !looksLikeOrganization(name))
    .map((name) => spellingOf(name).key);
  const clues = letters
    .flatMap(cluesIn)
    .slice(0, MOST_CLUES)
    .map((clue): SpelledClue => ({ ...clue, ...spellingOf(clue.name) }))
    .filter((clue) => !people.includes(clue.key) && !isAddressee(clue, letters, agency));
  const [best] = clues
    .map((clue) => ({ clue, support: supportFor(clue, clues) }))
    .sort((a, b) => b.support - a.support || fitnessOf(b.clue) - fitnessOf(a.clue));
  return best && best.support >= STRONG ? best.clue : undefined;
}
