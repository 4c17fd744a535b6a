// The rules that a large build runs on a second thread.

import type { AnyRuleDefinition } from '../../../rules/define.ts';
import { groupsRule } from '../../../rules/groups.ts';

/** Each is synchronous, takes and returns plain data, has no settings, and uses nothing of its step's context. */
export const THREADED_RULES: readonly AnyRuleDefinition[] = [groupsRule];

export type ThreadedStep = readonly [rule: string, inputs: unknown];
