// What a query means once it is parsed, and how to write that meaning out.

import type { Phrase } from './phrase.ts';

/** A word or a phrase of a query. */
export interface Wording extends Phrase {
  readonly kind: 'wording';
  /** The first word starts a sum, and so must not be the end of a longer number, as 500 is in 2,500. */
  readonly opensSum?: boolean;
  /** The last word ends a sum, and so must not be the start of a longer number, as 500 is in 500,000. */
  readonly closesSum?: boolean;
  /** Other wordings that count as this one. They have no forms of their own. */
  readonly forms?: readonly Wording[];
}

/** Some term of the one side is near some term of the other, in either order. */
export interface Proximity {
  readonly kind: 'proximity';
  readonly sides: readonly [readonly Term[], readonly Term[]];
  /** A number is the most words that may stand between the two. */
  readonly within: number | 'sentence' | 'paragraph';
}

/** A term is found at a place in the text. The other clauses are true or false of a whole comment. */
export type Term = Wording | Proximity;

export type Clause =
  | Term
  | { readonly kind: 'and' | 'or'; readonly clauses: readonly Clause[] }
  | { readonly kind: 'not'; readonly clause: Clause };

export interface Query {
  /** A comment matches when all of these are true of it. */
  readonly clauses: readonly Clause[];
  /** The terms that make a page a hit, which are those that are not negated. */
  readonly terms: readonly Term[];
  /** Sentences on what looked like a mistake. */
  readonly notices: readonly string[];
}

export const isTerm = (clause: Clause): clause is Term =>
  clause.kind === 'wording' || clause.kind === 'proximity';

export function termsIn(clause: Clause, isNegated = false): Term[] {
  if (isTerm(clause)) return isNegated ? [] : [clause];
  if (clause.kind === 'not') return termsIn(clause.clause, !isNegated);
  return clause.clauses.flatMap((inner) => termsIn(inner, isNegated));
}

export const wordingsIn = (term: Term): Wording[] =>
  term.kind === 'wording' ? [term] : term.sides.flat().flatMap(wordingsIn);

export const withForms = (wording: Wording): Wording[] => [wording, ...(wording.forms ?? [])];

/** Terms with the same key are found at the same places. */
export function keyOf(term: Term): string {
  if (term.kind === 'proximity') {
    return term.sides.map((side) => `(${side.map(keyOf).join('|')})`).join(`/${term.within}`);
  }
  const { words, typed, prefix, opensSum, closesSum, forms = [] } = term;
  const own = `${opensSum ? '$' : ''}${words.join(' ') || typed}${prefix ? '*' : ''}${closesSum ? '$' : ''}`;
  return [own, ...forms.map(keyOf)].join('+');
}

const NEEDS_NO_QUOTES = /^(?!(?:and|or|not|near)$)[a-z\d\u00c0-\u1fff]+$/i;

function writeWording({ words, typed, prefix }: Wording): string {
  if (words.length === 0) return typed;
  const text = typed
    .replaceAll(/["“”\s]+/g, ' ')
    .replace(/(?<![ *!])[ *!]+$/, '')
    .trim();
  return `${NEEDS_NO_QUOTES.test(text) ? text : `"${text}"`}${prefix ? '*' : ''}`;
}

const writeInner = (clause: Clause): string =>
  clause.kind === 'wording' ? writeWording(clause) : `(${write(clause)})`;

function write(clause: Clause): string {
  switch (clause.kind) {
    case 'wording':
      return writeWording(clause);
    case 'not':
      return `NOT ${writeInner(clause.clause)}`;
    case 'or':
      return clause.clauses.map(writeInner).join(' OR ');
    case 'and':
      return clause.clauses
        .map((inner) => (inner.kind === 'not' ? write(inner) : writeInner(inner)))
        .join(' AND ');
    case 'proximity': {
      const { sides, within } = clause;
      return sides
        .map((side) => writeInner(side.length > 1 ? { kind: 'or', clauses: side } : side[0]!))
        .join(typeof within === 'number' ? ` w/${within} ` : ` /${within[0]} `);
    }
  }
}

/** Writes a query with every operator and parenthesis shown. Typing the result finds the same comments. */
export const readingOf = ({ clauses }: Query): string =>
  write(clauses.length === 1 ? clauses[0]! : { kind: 'and', clauses });

/** Returns the query as prose for an embedder, with no operators and nothing that is negated. */
export const proseOf = ({ terms }: Query): string =>
  terms
    .flatMap(wordingsIn)
    .map(({ typed }) => typed.replace(/(?<=\w)\*$/, ''))
    .join(' ');
