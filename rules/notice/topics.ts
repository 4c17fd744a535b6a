// Ties the outline to a notice: a topic's `notice` names a document and one of its parts.

import type { Topic } from '../topics/topic.ts';

export type NoticePart = {
  /** The notice's Federal Register number. */
  readonly document: string;
  /** The part's key, such as `III.A.2`. Empty for the notice as a whole. */
  readonly part: string;
};

/** YAML reads a part such as `2` as a number. */
const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

export const noticePartOf = ({ notice }: Pick<Topic, 'notice'>): NoticePart | undefined =>
  notice?.document ? { document: textOf(notice.document), part: textOf(notice.part) } : undefined;
