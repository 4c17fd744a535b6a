// Turns a passage that matched into a hit: who wrote it, where it is, and what it says.

import { commentLink } from '../../rules/comment-link.ts';
import type { IndexedAttachment, Passage } from '../../rules/index.ts';
import type { FoundComment, IndexReader } from '../stores/index-reader.ts';
import { commentOf, headingOf, isHeading } from '../stores/index-schema.ts';
import { citationOf, type Cited } from './citation.ts';
import type { Term } from './query.ts';
import { paragraphAt, type Range, type Snippet, snippetOf } from './snippet.ts';

export interface HitPage {
  readonly file: string | null;
  readonly member: string | null;
  readonly page: number | null;
}

export interface Hit extends Cited {
  readonly docket: string;
  readonly collection: 'comments';
  /** One line, with no control characters. */
  readonly text: string;
  /** The parts of `text` that matched. */
  readonly highlights: readonly Range[];
  /** What `text` is taken from. Null when the query asks for no word, and `text` is how the comment opens. */
  readonly matched: 'text' | 'title' | 'submitter' | 'attachment title' | null;
  readonly ocr: boolean;
  readonly posted: string | null;
  readonly citation: string;
  /** With `by: 'comment'`: every page of the comment that is a hit, in reading order. */
  readonly pages?: readonly HitPage[];
}

interface Place {
  readonly matched: Hit['matched'];
  readonly snippet: Snippet;
  readonly attachment?: IndexedAttachment;
  readonly passage?: Passage;
}

function hitOf(comment: FoundComment, { matched, snippet, attachment, passage }: Place): Hit {
  const { matchedAt } = snippet;
  const cited: Cited = {
    id: comment.id,
    submitter: comment.submitter,
    title: comment.title,
    received: comment.received,
    file: attachment?.file ?? null,
    attachmentNumber: attachment?.number ?? null,
    attachmentTitle: attachment?.title ?? null,
    member: passage?.member ?? null,
    page: passage?.page ?? null,
    paragraph: passage?.page === null && matchedAt !== null ? paragraphAt(passage.text, matchedAt) : null,
    url: commentLink(comment.id),
  };
  return {
    ...cited,
    docket: comment.docket,
    collection: 'comments',
    posted: comment.posted,
    text: snippet.text,
    highlights: snippet.highlights,
    matched,
    ocr: passage?.ocr ?? false,
    citation: citationOf(cited),
  };
}

const attachmentOf = (comment: FoundComment, passage: Passage | undefined): IndexedAttachment | undefined =>
  comment.attachments[passage?.attachment ?? -1];

function placeInHeading({ title, submitter, attachments }: FoundComment, terms: readonly Term[]): Place {
  const places: Place[] = [
    { matched: 'submitter', snippet: snippetOf(submitter ?? '', terms) },
    { matched: 'title', snippet: snippetOf(title ?? '', terms) },
    ...attachments.map((attachment): Place => ({
      matched: 'attachment title',
      snippet: snippetOf(attachment.title ?? '', terms),
      attachment,
    })),
  ];
  return places.reduce((best, place) =>
    place.snippet.highlights.length > best.snippet.highlights.length ? place : best,
  );
}

export function matchedHit(index: IndexReader, id: number, terms: readonly Term[]): Hit {
  const comment = index.comment(commentOf(id));
  if (isHeading(id)) return hitOf(comment, placeInHeading(comment, terms));
  const passage = index.passage(id)!;
  const snippet = snippetOf(passage.text, terms);
  return hitOf(comment, { matched: 'text', snippet, attachment: attachmentOf(comment, passage), passage });
}

/** A comment that is listed rather than matched is shown by how it opens. */
export function listedHit(index: IndexReader, id: number): Hit {
  const comment = index.comment(id);
  const passage = index.passage(headingOf(id) + 1);
  const snippet = snippetOf(passage?.text ?? comment.title ?? '', []);
  return hitOf(comment, { matched: null, snippet, attachment: attachmentOf(comment, passage), passage });
}

/** For passages of one comment. */
export function pagesOf(index: IndexReader, ids: readonly number[]): HitPage[] {
  const pages = ids.filter((id) => !isHeading(id));
  if (pages.length === 0) return [];
  const comment = index.comment(commentOf(pages[0]!));
  return pages.map((id) => {
    const passage = index.passage(id)!;
    return { file: attachmentOf(comment, passage)?.file ?? null, member: passage.member, page: passage.page };
  });
}
