// Codes a passage under a topic, decides on a suggestion, changes an excerpt, and undoes any of these.

import { wordsDigest } from '../../rules/topics/words.ts';
import { PipelineError, usageError } from '../errors.ts';
import type { Excerpt } from '../query/topics/excerpt.ts';
import { suggestionWithKey } from '../query/topics/suggestion-key.ts';
import { type ExcerptChange, isUnchanged } from '../stores/bib/excerpts/excerpt-transaction.ts';
import type { StoredExcerpt } from '../stores/bib/own-work/stored-excerpt.ts';
import { refuseGroupId } from '../stores/groups/group-id.ts';
import type { Context } from '../workspace/context.ts';
import { quoted } from '../workspace/paths/ids.ts';
import { findComment, type HeldComment } from '../workspace/targets/targets.ts';
import type { PassageChoice } from './coding/choose-passage.ts';
import {
  checkedJudgment,
  type Coder,
  type CoderOptions,
  type Judgment,
  type Prepared,
  withCoder,
} from './coding/coder.ts';

export type { CoderOptions, Judgment };

export interface CodeOptions extends CoderOptions, PassageChoice, Judgment {
  /** Removes your excerpts under the topic that overlap the quote. With no quote, it removes all of them on the comment. */
  readonly remove?: boolean;
  /** Stores a suggestion, for a person to confirm or reject. */
  readonly suggest?: boolean;
}

export interface EditExcerptOptions extends CoderOptions, Judgment {
  readonly topic?: string;
  readonly remove?: boolean;
}

/** What `undoCoding` needs. It is plain JSON, and has the words of the excerpts. */
export type CodingUndo = readonly ExcerptChange[];

export interface CodeResult {
  readonly outcome: 'added' | 'changed' | 'removed' | 'unchanged';
  /** The excerpts that it concerned. There is one, except after a removal. */
  readonly excerpts: readonly Excerpt[];
  /** More than 1 if the comment has the quote several times, and the first was taken. */
  readonly repeats: number;
  readonly undo: CodingUndo;
}

async function resultOf(coder: Coder, changes: readonly ExcerptChange[], repeats = 1): Promise<CodeResult> {
  const undo = changes.filter((change) => !isUnchanged(change));
  const [first] = undo;
  const excerpts: Excerpt[] = [];
  for (const change of changes) excerpts.push(await coder.quote(change));
  const outcome = !first ? 'unchanged' : !first.before ? 'added' : first.after ? 'changed' : 'removed';
  return { outcome, excerpts, repeats, undo };
}

const unknownKey = (key: string): PipelineError =>
  new PipelineError(
    'unknown-excerpt',
    `There is no excerpt or suggestion with the key ${quoted(key)}.`,
    'It may have been removed, or its comment may have changed. List the excerpts again.',
  );

async function remove(
  coder: Coder,
  held: HeldComment,
  typed: string,
  options: CodeOptions,
): Promise<CodeResult> {
  const all = coder.stored.excerpts(held).filter(({ kind }) => kind !== 'rejected');
  // An excerpt can be removed after its topic has left the outline, and after its words have gone.
  const topic = all.some((excerpt) => excerpt.topic === typed)
    ? typed
    : await coder.topicFor(held.docket, typed);
  const own: StoredExcerpt[] = [];
  for (const excerpt of all) {
    if (excerpt.topic === topic && excerpt.by === coder.by) own.push(await coder.placeAgain(excerpt));
  }
  const { quote, end } = options;
  let chosen = own;
  if (quote !== undefined || end !== undefined) {
    chosen = own.filter(
      ({ anchor }) => anchor && quote !== undefined && wordsDigest(anchor.exact) === wordsDigest(quote),
    );
    if (chosen.length === 0 || options.start !== undefined) {
      const { excerpt } = await coder.prepare(held, topic, options);
      chosen = own.filter(
        (other) =>
          other.anchor && other.start !== null && other.start < excerpt.end! && excerpt.start! < other.end!,
      );
    }
  }
  const changes = await coder.save((excerpts) =>
    chosen.flatMap(({ key }) => excerpts.withKey(key) ?? []).map((excerpt) => excerpts.remove(excerpt)),
  );
  return resultOf(coder, changes);
}

export function code(
  context: Context,
  id: string,
  topic: string,
  options: CodeOptions = {},
): Promise<CodeResult> {
  refuseGroupId(id, 'Code the passage in any of its members. It then counts for each member that holds it.');
  const held = findComment(context.layout, id);
  return withCoder(context, options, async (coder) => {
    if (options.remove) return remove(coder, held, topic, options);
    const kind = options.suggest ? 'suggested' : 'coded';
    const { quote, start, end } = options;
    const decision = { ...checkedJudgment(options), kind } as const;
    const topicId = await coder.topicFor(held.docket, topic);
    const { excerpt, repeats } = await coder.prepare(held, topicId, { quote, start, end, ...decision });
    return resultOf(coder, [await coder.save((excerpts) => excerpts.put(excerpt, decision, kind))], repeats);
  });
}

/** Makes the coder's own excerpt of the passage that a key names. */
async function prepareDecision(
  coder: Coder,
  key: string,
  kind: 'coded' | 'rejected',
  judgment: Judgment,
): Promise<Prepared> {
  const stored = coder.stored.withKey(key);
  if (stored && stored.kind !== 'suggested' && kind === 'rejected')
    throw usageError(`That is an excerpt of ${stored.by}, and not a suggestion.`, 'Its coder can remove it.');
  const named = stored ? await coder.placeAgain(stored) : suggestionWithKey(key);
  if (!named) throw unknownKey(key);
  const { text } = await coder.textOf(named);
  const { start, end } = named;
  if (
    start === null ||
    end === null ||
    ('words' in named && wordsDigest(text.slice(start, end)) !== named.words)
  )
    throw unknownKey(key);
  const { position = kind === 'coded' ? named.position : null, note } = judgment;
  return coder.prepare(named, await coder.topicFor(named.docket, named.topic), {
    ...(stored?.anchor !== null && { start, end }),
    kind,
    position,
    note,
    suggestedBy: stored && stored.kind !== 'suggested' ? null : named.by,
  });
}

export function decide(
  context: Context,
  key: string,
  verdict: 'confirmed' | 'rejected',
  options: CoderOptions & Judgment = {},
): Promise<CodeResult> {
  const kind = verdict === 'confirmed' ? 'coded' : 'rejected';
  return withCoder(context, options, async (coder) => {
    const judgment = checkedJudgment(options);
    const { excerpt } = await prepareDecision(coder, key, kind, judgment);
    const decision = { ...judgment, kind, position: excerpt.position ?? judgment.position } as const;
    return resultOf(coder, [await coder.save((excerpts) => excerpts.put(excerpt, decision, verdict))]);
  });
}

export function editExcerpt(context: Context, key: string, options: EditExcerptOptions): Promise<CodeResult> {
  return withCoder(context, options, async (coder) => {
    const stored = coder.stored.withKey(key);
    if (!stored) throw unknownKey(key);
    if (stored.by !== coder.by) {
      throw new PipelineError(
        'not-your-excerpt',
        `That excerpt was made by ${stored.by}, and only they can change it.`,
        'Code the passage yourself. Both excerpts are then kept.',
      );
    }
    const topic =
      options.topic === undefined ? undefined : await coder.topicFor(stored.docket, options.topic);
    const decision = { ...checkedJudgment(options), topic };
    const changes = await coder.save((excerpts) => {
      const held = excerpts.withKey(key);
      if (!held) throw unknownKey(key);
      return options.remove ? [excerpts.remove(held)] : excerpts.edit(held, decision, 'edited');
    });
    return resultOf(coder, changes);
  });
}

/** The result has an `undo` of its own, which does the edit again. */
export function undoCoding(
  context: Context,
  undo: CodingUndo,
  options: CoderOptions = {},
): Promise<CodeResult> {
  return withCoder(context, options, async (coder) => {
    const restored = new Map<ExcerptChange, StoredExcerpt>();
    for (const change of undo)
      if (!change.after) restored.set(change, await coder.placeAgain(change.before!));
    const changes = await coder.save((excerpts) =>
      undo.toReversed().flatMap((change): ExcerptChange | [] => {
        const { before, after } = change;
        const held = excerpts.withKey((after ?? before)!.key);
        if (!after)
          return held || excerpts.twinOf(restored.get(change)!)
            ? []
            : excerpts.add(restored.get(change)!, 'undone');
        if (!held) return [];
        if (!before) return excerpts.remove(held, 'undone');
        const { topic, kind, position, note, at } = before;
        return excerpts.replace(held, { ...held, topic, kind, position, note, at }, 'undone');
      }),
    );
    return resultOf(coder, changes);
  });
}
