// Guesses what kind of body a name belongs to, from its words alone.

import { wordsOf } from '../language/words.ts';
import { spellingOf } from './spelling.ts';

const anyOf = (words: string): RegExp => new RegExp(`\\b(?:${words.replaceAll(/\s*,\s*/g, '|')})\\b`);

/** The first match decides, so a hospital association is not a hospital, nor a state university a government. */
const KIND_WORDS = [
  ['union', anyOf('afl cio, (?<!credit |liberties |consumers )union, brotherhood, federation of teachers')],
  [
    'professional association',
    anyOf(`(?:american|national) (?:college|academy) of, academy of, society (?:of|for), bar association,
      (?:medical|dental|nurses|psychological|psychiatric|pharmacists|therapy) (?:association|society),
      association of .*(?:nurse|physician|surgeon|professional|specialist|practitioner|engineer|lawyer)s?`),
  ],
  [
    'trade association',
    anyOf(`associations?, chamber of commerce, federation of, roundtable,
      (?:trade|industry|industries|business|manufacturers|investment) (?:alliance|council|coalition|group)`),
  ],
  ['law firm', anyOf('llp, law (?:firm|offices?|group), attorneys at law')],
  ['university', anyOf('university, universities, college, institute of technology, school of, polytechnic')],
  [
    'government',
    anyOf(`(?:department|dept|bureau|ministry|state|commonwealth|city|county|town|government|embassy) of,
      attorneys? general, senate, house of representatives, tribe, school district, public schools,
      national laborator(?:y|ies), county$`),
  ],
  ['health care provider', anyOf('hospitals?, clinics?, hospice, medical center, health system')],
  [
    'nonprofit',
    anyOf(`foundation, coalition, alliance, council, society, institute, centers?, fund, project, league,
      charities, ministries, church, committee, consortium, collective, collaborative, forum, federation,
      task force, advocates, campaign, watch$, legal aid, action network, organization, initiative`),
  ],
  [
    'company',
    anyOf('technologies, solutions, systems, industries, laboratories, holdings, bank, credit union'),
  ],
] as const;

/** Only a user gives the kind `individual`, which takes a name off the list of organizations. */
export const KINDS = [...KIND_WORDS.map(([kind]) => kind), 'other', 'individual'] as const;

export type OrganizationKind = (typeof KINDS)[number];

/** Returns `other` for a name that gives no clue. */
export function kindOf(name: string): OrganizationKind {
  const words = wordsOf(name).join(' ');
  const kind = KIND_WORDS.find(([, pattern]) => pattern.test(words))?.[0];
  return kind ?? (spellingOf(name).stem === undefined ? 'other' : 'company');
}

/** Returns false for "Ann Lee, Director, Example Association", which names a person first. */
export function looksLikeOrganization(name: string): boolean {
  const opening = name.split(/,(?!\s*(?:inc|ltd|l\.?l\.?[cp]|p\.?c|pllc)\b)/i, 1)[0]!;
  const words = wordsOf(opening);
  // A surname can be one of the words too, as in "Ann Church".
  const mayBePerson =
    words.length < 2 || (words.length < 4 && /^(?:church|bank|league)$/.test(words.at(-1)!));
  return !mayBePerson && kindOf(opening) !== 'other';
}
