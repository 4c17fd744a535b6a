// Loads what coding needs of each docket, so that no later call has to. It changes no answer, and writes nothing.

import { PipelineError } from '../errors.ts';
import { rosterOf } from '../query/excerpts/group-roster.ts';
import { eachText, LARGE_GROUP, MOST_LARGE_GROUPS_KEPT } from '../query/excerpts/member-texts.ts';
import { type CodedScope, withCodedScope } from '../query/topic-counts/coded-scope.ts';
import { commentersAmong } from '../query/topic-counts/commenters.ts';
import { countTopics } from '../query/topic-counts/count-topics.ts';
import { commentsOf } from '../query/topic-counts/marked-comments.ts';
import { withGroups } from '../stores/groups/read-groups.ts';
import type { Context } from '../workspace/context.ts';
import { MOST_DOCKETS_KEPT } from '../workspace/kept.ts';
import { selectHeld } from '../workspace/targets/targets.ts';
import { review } from './review/review.ts';

/** Loading more would keep a person waiting for dockets that they may never open. */
const MOST_COMMENTS = 250_000;

/** Takes the largest dockets that fit. A small one is quick to load when it is first opened. */
function docketsToLoad(context: Context): string[] {
  const sizes = withGroups(context.layout, (groups) =>
    selectHeld(context, []).map(({ id }) => ({ id, size: groups.totalsOf(id).records })),
  );
  let room = MOST_COMMENTS;
  const dockets: string[] = [];
  for (const { id, size } of sizes.toSorted((a, b) => b.size - a.size)) {
    if (size === 0 || size > room) continue;
    room -= size;
    dockets.push(id);
  }
  return dockets.slice(0, MOST_DOCKETS_KEPT);
}

async function loadScope(scope: CodedScope): Promise<void> {
  const { searching, reader, selection, sets } = scope;
  countTopics(scope);
  const named = commentsOf(sets.filter(({ mark }) => !mark.suggested));
  const letters = selection
    .flatMap(({ id }) => searching.groups.groupsIn(id))
    .filter(({ size }) => size >= LARGE_GROUP)
    .toSorted((a, b) => b.size - a.size)
    .slice(0, MOST_LARGE_GROUPS_KEPT);
  for (const { docket, id, representative } of letters) {
    const roster = await rosterOf(searching, reader.held.stamp, docket, id);
    await eachText(searching, roster, roster.distinct, (_, text) => text.mayHave(''));
    // One excerpt on the letter puts every member under a topic, and is compared with every member's suggestion.
    for (const { comment } of roster.list) named.push(scope.find(docket, comment)!);
    for (const { topic } of reader.suggestions.in({ docket, comment: representative }, undefined).codings)
      reader.suggestions.in({ docket }, topic).wordsAt(0);
  }
  await commentersAmong(searching, named);
}

export async function warmUp(context: Context): Promise<void> {
  try {
    const targets = docketsToLoad(context).map((id) => `docket:${id}`);
    if (targets.length === 0) return;
    await review(context, { targets });
    await withCodedScope(context, { targets, suggested: true }, loadScope);
  } catch (error) {
    // The call that needs what failed will say why.
    if (!(error instanceof PipelineError)) throw error;
  }
}
