// Parses a query. Nothing is a syntax error: an operator that has nothing to work on is a word to find.
// From the tightest to the loosest, as in Westlaw, the operators are OR, w/5, /s, /p, NOT and AND.

import { formsOf } from './forms.ts';
import { noticesOf } from './notices.ts';
import { type Clause, isTerm, type Proximity, type Query, type Term, termsIn, wordingsIn } from './query.ts';
import { meaningful, type Syntax, type Token, tokensOf } from './tokens.ts';
import { wordsOf } from './words.ts';

export interface QueryOptions {
  /** With `plain`, only quotes, `OR`, `-word` and `word*` are operators. The default is `full`. */
  readonly syntax?: Syntax;
  /** Also matches plurals, possessives, and the same term joined, hyphenated or spaced. */
  readonly forms?: boolean;
}

// These limits are far beyond what anyone types. They bound the time and the stack that a query can take.
const MOST_CHARACTERS = 50_000;
const MOST_WORDS = 5000;
const MOST_DEPTH = 50;
const MOST_PROXIMITIES = 50;
const MOST_TERMS_NEAR = 200;

const PROXIMITY = /^(?:w|near)?\/(?:(\d{1,6})|(s)|p)$/i;
const PROXIMITY_LEVELS = ['paragraph', 'sentence', 'words'] as const;

function withinOf(source: string): Proximity['within'] | undefined {
  const found = PROXIMITY.exec(source);
  if (!found) return undefined;
  return found[1] ? Number(found[1]) : found[2] ? 'sentence' : 'paragraph';
}

export class QueryTooLarge extends Error {}

function checkLimit(count: number, most: number, what: string): void {
  if (count <= most) return;
  throw new QueryTooLarge(`The query has more than ${most.toLocaleString('en-US')} ${what}.`);
}

function combined(kind: 'and' | 'or', all: readonly Clause[]): Clause {
  const clauses = all.flatMap((clause) => (clause.kind === kind ? clause.clauses : clause));
  return clauses.length === 1 ? clauses[0]! : { kind, clauses };
}

/** Returns undefined for a clause that has no one place in the text. */
function sideOf(clause: Clause): readonly Term[] | undefined {
  const alternatives = clause.kind === 'or' ? clause.clauses : [clause];
  return alternatives.every(isTerm) ? alternatives : undefined;
}

class Parser {
  /** The tokens that were read as operators. */
  readonly operators = new Set<Token>();
  /** The proximity operators that had to be read as AND. */
  readonly loosened: Token[] = [];
  readonly #tokens: readonly Token[];
  readonly #isFull: boolean;
  readonly #hasForms: boolean;
  #at = 0;
  #proximities = 0;

  constructor(tokens: readonly Token[], { syntax, forms = false }: QueryOptions) {
    this.#tokens = tokens;
    this.#isFull = syntax !== 'plain';
    this.#hasForms = forms;
  }

  /** Reads up to the end of the query, or of the group. */
  all(depth: number): Clause {
    const clauses: Clause[] = [];
    while (this.#hasOperandAt(this.#at)) {
      if (clauses.length > 0 && this.#isFull) this.#take('AND');
      clauses.push(this.#near(0, depth));
    }
    return combined('and', clauses);
  }

  #hasOperandAt(at: number): boolean {
    const token = this.#tokens[at];
    return token !== undefined && (token.wording !== undefined || token.source !== ')');
  }

  /** Takes the next token if it is the operator, and something follows for it to work on. */
  #take(operator: string): boolean {
    if (this.#tokens[this.#at]?.source !== operator || !this.#hasOperandAt(this.#at + 1)) return false;
    this.operators.add(this.#tokens[this.#at++]!);
    return true;
  }

  #near(level: number, depth: number): Clause {
    if (level === PROXIMITY_LEVELS.length || !this.#isFull) return this.#either(depth);
    let left = this.#near(level + 1, depth);
    for (let token = this.#tokens[this.#at]; token; token = this.#tokens[this.#at]) {
      const within = withinOf(token.source);
      const unit = typeof within === 'number' ? 'words' : within;
      if (within === undefined || unit !== PROXIMITY_LEVELS[level] || !this.#take(token.source)) break;
      checkLimit(++this.#proximities, MOST_PROXIMITIES, 'proximity operators');
      const right = this.#near(level + 1, depth);
      const [one, other] = [sideOf(left), sideOf(right)];
      if (!one || !other) this.loosened.push(token);
      left =
        one && other ? { kind: 'proximity', sides: [one, other], within } : combined('and', [left, right]);
    }
    return left;
  }

  /** Beside a `-word`, OR is a word, as it was in release 0.1.0. */
  #either(depth: number): Clause {
    const clauses = [this.#operand(depth)];
    const isBesideMinus = (): boolean => [-1, 1].some((step) => this.#tokens[this.#at + step]?.isNegated);
    while (!isBesideMinus() && this.#take('OR')) clauses.push(this.#operand(depth));
    return combined('or', clauses);
  }

  #operand(depth: number): Clause {
    checkLimit(depth, MOST_DEPTH, 'levels of parentheses and NOT');
    if (this.#isFull && this.#take('NOT')) return { kind: 'not', clause: this.#near(0, depth + 1) };
    const { source, wording, isNegated } = this.#tokens[this.#at++]!;
    if (wording) {
      const clause = this.#hasForms ? { ...wording, forms: formsOf(wording) } : wording;
      return isNegated ? { kind: 'not', clause } : clause;
    }
    const clause = this.all(depth + 1);
    this.#at++;
    return source === '-(' ? { kind: 'not', clause } : clause;
  }
}

/** The notices quote the query as it was typed, with any control characters. */
export function parse(text: string, options: QueryOptions = {}): Query {
  checkLimit(text.length, MOST_CHARACTERS, 'characters');
  checkLimit(wordsOf(text).length, MOST_WORDS, 'words');
  const { syntax = 'full' } = options;
  const tokens = tokensOf(text, syntax);
  const parser = new Parser(meaningful(tokens), options);
  const root = parser.all(0);
  const near = [...termsIn(root), ...termsIn(root, true)].filter(({ kind }) => kind === 'proximity');
  checkLimit(near.flatMap(wordingsIn).length, MOST_TERMS_NEAR, 'terms beside proximity operators');
  const { operators, loosened } = parser;
  return {
    clauses: root.kind === 'and' ? root.clauses : [root],
    terms: termsIn(root),
    notices: noticesOf({ text, syntax, tokens, operators, loosened }),
  };
}
