// Finds the newly arrived comments that fit a query.

import { type Hit, search } from '../search/search.ts';
import type { Layout } from '../workspace/layout.ts';
import { type CommentPlace, keyOf } from './contract.ts';

export class Matches {
  readonly #layout: Layout;
  readonly #query: string;
  /** A comment that does not fit yet may do so once its attachment has come, or has been read by OCR. */
  readonly #unmatched = new Map<string, string>();

  constructor(layout: Layout, query: string) {
    this.#layout = layout;
    this.#query = query;
  }

  noteArrival(place: CommentPlace): void {
    this.#unmatched.set(keyOf(place), place.comment);
  }

  /** Gives each comment once. */
  take(): Hit[] {
    if (this.#unmatched.size === 0) return [];
    const comments = [...this.#unmatched.values()];
    const { hits } = search(this.#layout, { query: this.#query, comments, by: 'comment', limit: 0 });
    return hits.filter(({ docket, id }) => this.#unmatched.delete(keyOf({ docket, comment: id })));
  }
}
