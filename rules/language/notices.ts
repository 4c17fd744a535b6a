// Says what in a query looked like an operator and was not read as one.

import { parenthesesIn, type Syntax, type Token } from './tokens.ts';

export interface Parsed {
  readonly text: string;
  readonly syntax: Syntax;
  readonly tokens: readonly Token[];
  readonly operators: ReadonlySet<Token>;
  /** The proximity operators that had to be read as AND. */
  readonly loosened: readonly Token[];
}

const MOST_NOTICES = 5;
const LONGEST_SHOWN = 40;
const OPERATOR = /^(?:AND|OR|NOT|(?:[wW]|NEAR|near)?\/(?:\d+|[spSP]))$/;
const AS_WORD = 'was searched for as a word.';
const NEARNESS = `${AS_WORD} For words near each other, write w/5, /s or /p.`;

/** What other search tools take for an operator between two terms. */
const BETWEEN_TERMS: readonly (readonly [RegExp, string])[] = [
  [/^or$/i, `${AS_WORD} To find either term, write OR in capitals.`],
  [/^and$/i, `${AS_WORD} To find both terms, write AND in capitals, or leave it out.`],
  [/^and\/or$/i, `${AS_WORD} To find either term or both, write OR.`],
  [/^(?:BUT|ANDNOT|EXCEPT)$/, `${AS_WORD} To leave a term out, write NOT alone.`],
  [/^(?:NEAR|ADJ\d*|WITHIN|AROUND\(\d+\)|near|[wW]\/)$/, NEARNESS],
  [/^\/$/, 'was ignored. For words near each other, write w/5 with no space in it.'],
  [/^(?:\+(?:\d+|[sp])|(?:pre|w(?!\/o)|n(?!\/a$)|near|adj)\/\w+|\/(?:sent|para)\w*|[nw]\d{1,2})$/i, NEARNESS],
  [/^\|\|?$/, 'was ignored. To find either term, write OR.'],
  [/^[%!–—−-]$/, 'was ignored. To leave a term out, write NOT.'],
];

/** What looks like an operator at the start of a query too. */
const BEFORE_TERM: readonly (readonly [RegExp, string])[] = [
  [/^not$/i, `${AS_WORD} To leave a term out, write NOT in capitals.`],
  [/^[a-z]{3,}[*!]?\/(?:\d{1,2}|[sp])$/i, `${AS_WORD} As an operator, /5, /s or /p needs a space before it.`],
  [/^['‘`]+[a-z]{2}/i, 'starts no phrase. Put a phrase in double quotation marks.'],
];

const ANYWHERE: readonly (readonly [RegExp, string])[] = [
  [/^NEAR\(|^~\d+$/, NEARNESS],
  [
    /^(?:AND|OR|NOT|(?:[wW]|NEAR)?\/\w+)["“]/,
    `${AS_WORD} As an operator, it needs a space before the quotation mark.`,
  ],
  [
    /^(?:atleast\d+|(?:all|no)?caps|plural|singular)\(|^[a-z]+:["“a-z]/i,
    'was searched for as text. A query has no such command or field.',
  ],
  [
    /[*?]\w|\w!\w|\w[*!][,;]? +\w|\w[*!][,;]$/,
    'has a wildcard that was read as a space. Only a * or ! that ends a term is one.',
  ],
  [/^[%!–—−][a-z"“]/i, 'was searched for, not left out. To leave a term out, write NOT before it.'],
  [/^-?["“”][^"“”]*$|^[^"“”]*[a-z]["“”]$/i, 'has a quotation mark with no partner, which was ignored.'],
];

function remarkOn({ source }: Token, at: number, count: number, syntax: Syntax): string | undefined {
  if (OPERATOR.test(source)) {
    if (syntax === 'plain' && source !== 'OR') return `${AS_WORD} The plain syntax has no such operator.`;
    if (source === 'NOT') return `${AS_WORD} As an operator, it needs a term after it.`;
    return `${AS_WORD} As an operator, it needs a term on each side, with no minus sign.`;
  }
  const remarks = [
    ...(at > 0 && at < count - 1 ? BETWEEN_TERMS : []),
    ...(at < count - 1 ? BEFORE_TERM : []),
    ...ANYWHERE,
  ];
  return remarks.find(([pattern]) => pattern.test(source))?.[1];
}

const shown = ({ source }: Token): string => `“${source.slice(0, LONGEST_SHOWN)}”`;

export function noticesOf({ text, syntax, tokens, operators, loosened }: Parsed): string[] {
  const notices = tokens.flatMap((token, at) => {
    if (!token.wording || operators.has(token)) return [];
    const remark = remarkOn(token, at, tokens.length, syntax);
    return remark ? `${shown(token)} ${remark}` : [];
  });
  for (const token of loosened) {
    notices.push(`${shown(token)} was read as AND. Each of its sides must be a term, or terms joined by OR.`);
  }
  if (syntax === 'full' && parenthesesIn(text).hasUnpaired) {
    notices.push('A parenthesis has no partner, and so groups nothing.');
  }
  return [...new Set(notices)].slice(0, MOST_NOTICES);
}
