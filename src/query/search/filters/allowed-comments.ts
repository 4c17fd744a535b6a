// Applies the filters that the index cannot answer by itself: conditions on bib.sqlite, lists of ids, and tests of each comment.

import type { BibCondition } from '../../../stores/bib/filter-conditions.ts';
import type { CommentRef, IndexReader } from '../../../stores/index/index-reader.ts';
import { notBuiltError } from '../../../stores/index/open.ts';
import type { CommentSet } from '../../../stores/index/tables/comment-set.ts';
import { collectionOf } from '../../../workspace/paths/trees.ts';
import type { Narrowing, Readers } from './filter.ts';

/** Returns the index's ids of the notices and corpus documents whose bib items have these keys. */
async function documentsWithKeys(
  index: IndexReader,
  keys: ReadonlySet<string>,
  dockets: readonly string[],
): Promise<number[]> {
  const found: number[] = [];
  for (const docket of dockets) {
    for await (const batch of index.summariesIn(docket)) {
      for (const [id, { document }] of await index.comments(batch.map((summary) => summary.id))) {
        if (document?.itemKey && keys.has(document.itemKey)) found.push(id);
      }
    }
  }
  return found;
}

/** Returns the comments and documents that meet every condition. */
async function matchingInBib(
  { index, bib }: Readers,
  conditions: readonly BibCondition[],
  dockets: readonly string[],
): Promise<CommentSet> {
  const comments = bib.commentsWhere(conditions);
  if (!comments) throw notBuiltError('bibliography');
  const matching = await index.setOfNamed(comments);
  const withDocuments = dockets.filter((docket) => collectionOf(docket) !== 'comments');
  if (withDocuments.length > 0 && conditions.every(({ about }) => about === 'item')) {
    for (const id of await documentsWithKeys(index, bib.itemKeysWhere(conditions), withDocuments)) {
      matching.add(id);
    }
  }
  return matching;
}

function* inEachDocket(dockets: readonly string[], comments: readonly string[]): Generator<CommentRef> {
  for (const docket of dockets) for (const comment of comments) yield { docket, comment };
}

/** A withdrawn comment has no fields to test, and never passes. */
async function passing(
  index: IndexReader,
  keptOf: NonNullable<Narrowing['keptOf']>,
  dockets: readonly string[],
): Promise<CommentSet> {
  const from = `comments WHERE ${index.backend.dialect.among('docket')} AND withdrawn = FALSE`;
  const candidates = index.setOf(await index.backend.ids(from, dockets));
  if (index.hidden) candidates.subtract(index.hidden);
  return index.setOf(await keptOf(index.columnsOf(candidates.ascending())));
}

/** `dockets` are those in scope. Returns undefined when no filter of these kinds is set. */
export async function allowedComments(
  readers: Readers,
  narrowings: readonly Narrowing[],
  dockets: readonly string[],
): Promise<CommentSet | undefined> {
  const sets: CommentSet[] = [];
  // One query takes the conditions of every filter, so that a rare tag spares the work of a common one.
  const required = narrowings.flatMap(({ inBib = [] }) => inBib);
  if (required.length > 0) sets.push(await matchingInBib(readers, required, dockets));
  for (const { notInBib = [], among, named, keptOf } of narrowings) {
    if (keptOf) sets.push(await passing(readers.index, keptOf, dockets));
    for (const excluded of notInBib) {
      sets.push((await matchingInBib(readers, [excluded], dockets)).complement());
    }
    if (named) sets.push(await readers.index.setOfNamed(named));
    if (among) {
      const places = among.docket === undefined ? dockets : [among.docket];
      sets.push(await readers.index.setOfNamed(inEachDocket(places, among.comments)));
    }
  }
  const [allowed, ...others] = sets;
  for (const other of others) allowed!.intersect(other);
  return allowed;
}
