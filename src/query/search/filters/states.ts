// One docket's records say "CA" and another's "California", so the state filter treats the two as the same.

import { wordsOf } from '../../../../rules/language/words.ts';

const STATES = `al alabama, ak alaska, az arizona, ar arkansas, ca california, co colorado, ct connecticut,
  de delaware, dc district of columbia, fl florida, ga georgia, hi hawaii, id idaho, il illinois, in indiana,
  ia iowa, ks kansas, ky kentucky, la louisiana, me maine, md maryland, ma massachusetts, mi michigan,
  mn minnesota, ms mississippi, mo missouri, mt montana, ne nebraska, nv nevada, nh new hampshire,
  nj new jersey, nm new mexico, ny new york, nc north carolina, nd north dakota, oh ohio, ok oklahoma,
  or oregon, pa pennsylvania, ri rhode island, sc south carolina, sd south dakota, tn tennessee, tx texas,
  ut utah, vt vermont, va virginia, wa washington, wv west virginia, wi wisconsin, wy wyoming,
  as american samoa, gu guam, mp northern mariana islands, pr puerto rico, vi virgin islands`
  .split(/,\s+/)
  .map((entry) => [entry.slice(0, 2), entry.slice(3)]);

const CODES = new Map(STATES.flatMap(([code, name]) => [[code!, code!] as const, [name!, code!] as const]));

/** Returns a code such as `OH`, or undefined for a place that is not a US state or territory. */
export const codeOfState = (state: string): string | undefined =>
  CODES.get(wordsOf(state).join(' '))?.toUpperCase();

/**
 * Returns the code and the name, as folded words. A place that is not a US state or territory has only the
 * spelling given.
 */
export function spellingsOfState(state: string): string[] {
  const typed = wordsOf(state).join(' ');
  return STATES.find((spellings) => spellings.includes(typed)) ?? [typed];
}
