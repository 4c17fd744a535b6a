// A set of comments that also holds their copies: the rest of a form letter's group, and comments with the same words.

import type { WorkComment } from '../review/work.ts';

export const groupKeyOf = ({ item }: WorkComment): string | undefined =>
  item.group && `${item.docket}/${item.group}`;

export class WithCopies {
  readonly #keys = new Set<string>();

  constructor(comments: Iterable<WorkComment> = []) {
    for (const comment of comments) this.add(comment);
  }

  /** Returns false if the set had the comment already. */
  add(comment: WorkComment): boolean {
    const isNew = !this.has(comment);
    this.#keys.add(comment.words).add(groupKeyOf(comment) ?? comment.words);
    return isNew;
  }

  has(comment: WorkComment): boolean {
    return this.#keys.has(comment.words) || this.#keys.has(groupKeyOf(comment) ?? '');
  }
}
