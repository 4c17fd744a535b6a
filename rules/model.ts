// The `model` rule: the passages of a comment that a language model puts under each topic. It runs after all other
// work, and stores each answer by the text that was sent. So copies are asked about once, and an edit costs only the
// pieces that it changes.

import { TransientError } from '../graph/rule.ts';
import { type AnyRuleDefinition, defineRule } from './define.ts';
import type { ModelClient, ModelFindings, ModelRuleSettings } from './model/question.ts';
import { MODEL } from './names.ts';

const NO_FINDINGS: ModelFindings = { findings: [], dropped: { quotes: 0, topics: 0 } };

/** The client for commands that may use stored answers, but must not ask for new ones. */
const NO_CLIENT: ModelClient = {
  concurrency: 1,
  separate: (_comment, sentences) => [sentences],
  ask: () => Promise.reject(new TransientError('no answer is stored for one of its pieces')),
  noteDropped: () => {},
};

export const modelRule = (settings: ModelRuleSettings, client = NO_CLIENT): AnyRuleDefinition =>
  defineRule({
    name: MODEL,
    version: 1,
    // Raising this has every user's text sent again.
    partsVersion: 1,
    each: 'comment',
    inputs: ['record', 'attachment', 'ocr', 'topicList'],
    params: { model: settings.model },
    costly: true,
    ignoresSeals: true,
    concurrency: client.concurrency,
    standIn: () => NO_FINDINGS,
    when: ({ record }) => !record.withdrawn,
    run: async (inputs, context) =>
      (await import('./model/ask.ts')).findingsFor(inputs, settings, client, context),
  });
