// The `suggest` rule: the passages of a comment that each suggester would put under a topic.

import { type Json, type StepContext, TransientError } from '../graph/rule.ts';
import { type AnyRuleDefinition, defineRule, type DocketValues } from './define.ts';
import { MODEL, SUGGEST } from './names.ts';
import type { CommentSuggester } from './suggest/comment-suggester.ts';
import { SUGGESTERS } from './suggest/suggester-list.ts';
import { NO_SUGGESTIONS, type SuggestionRows } from './suggest/suggestion.ts';

export function suggestRule({ hasModel = false } = {}): AnyRuleDefinition {
  // Dockets are built one after another, so only the latest docket's suggesters are kept.
  let latest: { readonly cues: Json; readonly suggester: Promise<CommentSuggester> } | undefined;
  return defineRule({
    name: SUGGEST,
    version: `1 (${SUGGESTERS.map(({ name, version }) => `${name} ${version}`).join(', ')})`,
    each: 'comment',
    inputs: [
      'record',
      'attachment',
      'ocr',
      'topicCues',
      'noticeText',
      'learnedFile',
      ...(hasModel ? ([MODEL] as const) : []),
    ],
    ignoresSeals: true,
    async run(inputs, context): Promise<SuggestionRows> {
      if (inputs.record.withdrawn) return NO_SUGGESTIONS;
      const { topicCues: cues, noticeText, learnedFile } = inputs;
      if (latest?.cues !== cues)
        latest = { cues, suggester: prepare(cues, noticeText, learnedFile, context) };
      return (await latest.suggester).rowsOf(inputs);
    },
  });
}

/** A failure here is not the comment's fault, so the comment keeps the suggestions that it has. */
async function prepare(
  cues: DocketValues['topicCues'],
  noticeText: DocketValues['noticeText'],
  learned: DocketValues['learnedFile'],
  context: StepContext,
): Promise<CommentSuggester> {
  try {
    const { CommentSuggester } = await import('./suggest/comment-suggester.ts');
    return await CommentSuggester.prepare(cues, { notices: await noticeText.read(context), learned });
  } catch (error) {
    throw new TransientError(error instanceof Error ? error.message : String(error));
  }
}
