// Finds the comments that the language model has yet to answer, because of `maxRequests` or a failed host.

import { hasOwnValue } from '../../../graph/records.ts';
import { MODEL } from '../../../rules/names.ts';
import { ruleSetIn } from '../../build/session/rule-list.ts';
import { reading } from '../../build/session/session.ts';
import type { WorkedOn } from '../../query/learning/worked-on.ts';
import type { Context } from '../../workspace/context.ts';

export async function awaitingModel(context: Context, all: readonly WorkedOn[]): Promise<Set<WorkedOn>> {
  if (!context.config.model) return new Set();
  return reading(context, ruleSetIn(context), async ({ log }) => {
    function isAnswered({ comment }: WorkedOn): boolean {
      const record = log.record({ tree: comment.item.docket, branch: comment.id });
      return (
        record !== undefined &&
        record.steps.some((step) => step.rule === MODEL && hasOwnValue(step)) &&
        ![...record.undone, ...record.failed].includes(MODEL)
      );
    }
    return new Set(all.filter((worked) => !isAnswered(worked)));
  });
}
