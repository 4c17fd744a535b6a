// Stores a value as references to the text that it shares with others. An attachment's text is in its stored result,
// in its step's value and in its comment's combined text, and would otherwise be stored three times.
// Non-goal: compression. What is stored stays readable, so that a search of the raw bytes can show that text is erased.

/** No encoded value starts with this. */
const MARK = '=';

/** A shorter match would save little, since a reference takes about 30 characters. */
const SHORTEST_MATCH = 64;

/** A match is looked for after each quote or line break of a JSON string. */
const BOUNDARY = /"|\\n/g;

type Reference = readonly [digest: string, start: number, end: number];
export type Piece = string | Reference;

/** Returns the next place where a match may start, at or after `from`, or -1 if there is none. */
function nextStart(text: string, from: number): number {
  BOUNDARY.lastIndex = from;
  return BOUNDARY.test(text) && BOUNDARY.lastIndex + SHORTEST_MATCH <= text.length ? BOUNDARY.lastIndex : -1;
}

export class SharedText {
  readonly #places = new Map<string, readonly [digest: string, base: string, start: number]>();

  /** `bases` are the values that may be referred to. */
  constructor(bases: Iterable<{ readonly digest: string; readonly value: string }>) {
    for (const { digest, value } of bases) {
      for (let at = nextStart(value, 0); at >= 0; at = nextStart(value, at)) {
        const opening = value.slice(at, at + SHORTEST_MATCH);
        if (!this.#places.has(opening)) this.#places.set(opening, [digest, value, at]);
      }
    }
  }

  /** Returns the text to store, which is the value itself if it shares nothing. */
  shorten(value: string): string {
    if (this.#places.size === 0) return value;
    const pieces: Piece[] = [];
    let done = 0;
    for (let at = nextStart(value, 0); at >= 0; at = nextStart(value, Math.max(at, done))) {
      const place = this.#places.get(value.slice(at, at + SHORTEST_MATCH));
      if (!place) continue;
      const [digest, base, start] = place;
      let length = SHORTEST_MATCH;
      while (value.charCodeAt(at + length) === base.charCodeAt(start + length)) length++;
      pieces.push(value.slice(done, at), [digest, start, start + length]);
      done = at + length;
    }
    return done === 0 ? value : MARK + JSON.stringify([...pieces, value.slice(done)]);
  }
}

/** Returns the JSON of a shortened value's pieces, or undefined if the value was stored whole. */
export const piecesIn = (stored: string): string | undefined =>
  stored[0] === MARK ? stored.slice(MARK.length) : undefined;

export function joinPieces(pieces: readonly Piece[], baseOf: (digest: string) => string): string {
  const digests = new Set(pieces.flatMap((piece) => (typeof piece === 'string' ? [] : piece[0])));
  const bases = new Map(Array.from(digests, (digest) => [digest, baseOf(digest)]));
  return pieces
    .map((piece) => (typeof piece === 'string' ? piece : bases.get(piece[0])!.slice(piece[1], piece[2])))
    .join('');
}
