// Moves every excerpt of one topic to another, as after a topic was renamed or two were merged.

import { suggestion } from '../../graph/nearest.ts';
import { EXIT, PipelineError } from '../errors.ts';
import { editBib } from '../stores/bib/edit-bib.ts';
import { ExcerptTransaction } from '../stores/bib/excerpts/excerpt-transaction.ts';
import { notBuiltError } from '../stores/index/open.ts';
import type { Context } from '../workspace/context.ts';
import { readOutline, topicNamed } from '../workspace/formats/topics-file.ts';
import { quoted } from '../workspace/paths/ids.ts';
import { personOf } from '../workspace/person.ts';
import type { CoderOptions } from './coding/coder.ts';

export interface MovedExcerpts {
  readonly from: string;
  readonly to: string;
  /** Rejections and assistants' suggestions move too, and are not counted. */
  readonly moved: number;
}

export async function moveExcerpts(
  { layout, environment }: Context,
  fromTopic: string,
  toTopic: string,
  options: CoderOptions = {},
): Promise<MovedExcerpts> {
  const outline = await readOutline(layout);
  const to = topicNamed(outline, toTopic).id;
  const result = await editBib(layout, { ...options, by: personOf(environment, options.as) }, (edit) => {
    const excerpts = new ExcerptTransaction(edit);
    const known = [...new Set([...excerpts.topics(), ...outline.byId.keys()])];
    const from =
      known.find((id) => id === fromTopic) ??
      known.find((id) => id.toLowerCase() === fromTopic.trim().toLowerCase());
    if (from === undefined) {
      const cause = `No excerpt is under a topic ${quoted(fromTopic)}.`;
      throw new PipelineError('unknown-topic', cause, suggestion(fromTopic, known), EXIT.usage);
    }
    const moving = from === to ? [] : excerpts.under(from);
    for (const excerpt of moving) excerpts.edit(excerpt, { topic: to }, 'moved');
    return { from, to, moved: moving.filter(({ kind }) => kind === 'coded').length };
  });
  if (!result) throw notBuiltError('bibliography');
  return result;
}
