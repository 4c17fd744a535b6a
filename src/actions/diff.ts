// Reports what a change of config, rules, outline or lock does to the graph. It needs no data, key or network.

import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import type { RuleSet } from '../../graph/rule-set.ts';
import type { Rule } from '../../graph/rule.ts';
import { isSameSeal, type LockedDocket } from '../build/seals/lock-format.ts';
import { Lockfile } from '../build/seals/lockfile.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import type { Context } from '../workspace/context.ts';
import type { NoticeEvent } from '../workspace/exclusively.ts';
import { readOutline } from '../workspace/formats/topics-file.ts';
import { type OutlineEffects, outlineEffects } from './diff/outline-effects.ts';
import { baseSide, type Side, sideOf } from './diff/side.ts';

export interface DiffOptions {
  /** A git ref, or the path of a lock file. Default `HEAD`. */
  readonly base?: string;
  readonly onEvent?: (event: NoticeEvent) => void;
}

export interface DocketChange {
  readonly id: string;
  readonly change: 'added' | 'removed' | 'changed' | 'sealed' | 'unsealed';
  readonly comments: { readonly before: number; readonly after: number };
}

export interface RuleChange {
  readonly name: string;
  readonly change: 'added' | 'removed' | 'changed' | 'downstream';
  /** Steps that become stale. An upper bound for a downstream rule, and for one that runs only when needed, such as OCR. */
  readonly nodes: number;
  /** Steps in sealed dockets, which are not in `nodes`. */
  readonly heldBySeal: number;
  /** Set when the rule has changed, but runs only where its `when` allows. */
  readonly atMost?: true;
}

export interface Diff {
  readonly changed: boolean;
  readonly dockets: readonly DocketChange[];
  readonly rules: readonly RuleChange[];
  /** Set when the config's `discover` has changed. Only a build can say which dockets that finds. */
  readonly discover?: 'changed';
}

function docketChange(id: string, base: Side, head: Side): DocketChange['change'] | undefined {
  const [before, after] = [base.dockets.get(id), head.dockets.get(id)];
  if (!base.dockets.has(id)) return 'added';
  if (!head.dockets.has(id)) return 'removed';
  if (!isSameSeal(before?.seal, after?.seal)) return after?.seal ? 'sealed' : 'unsealed';
  return before?.digest === after?.digest ? undefined : 'changed';
}

function docketChanges(base: Side, head: Side): DocketChange[] {
  return [...new Set([...base.dockets.keys(), ...head.dockets.keys()])].toSorted().flatMap((id) => {
    const change = docketChange(id, base, head);
    const comments = {
      before: base.dockets.get(id)?.comments ?? 0,
      after: head.dockets.get(id)?.comments ?? 0,
    };
    return change ? [{ id, change, comments }] : [];
  });
}

/** A step exists only where its inputs do, and an attachment with no file has only `attachment`. */
function needsFile(rule: Rule, rules: RuleSet): boolean {
  return rule.inputs.some((name) => {
    const input = rules.get(name);
    return rules.levelOf(name) === 'leaf' && (input ? needsFile(input, rules) : name !== 'attachment');
  });
}

function stepsIn(docket: LockedDocket, rule: Rule, rules: RuleSet): number {
  if (rule.level === 'root') return 1;
  if (rule.level === 'leaf') return needsFile(rule, rules) ? docket.held : docket.attachments;
  return docket.comments - (rule.runsWhenRetired ? 0 : docket.withdrawn);
}

function ruleChanges(base: Side, head: Side, rules: RuleSet, effects: OutlineEffects): RuleChange[] {
  const before = new Map(Object.entries(base.rules));
  const edited = rules.names.filter((name) => before.get(name)?.key !== head.rules[name]!.key);
  const reached = rules.withDependents(edited);
  const dockets = [...head.dockets].flatMap(([id, docket]) => (docket ? { ...docket, ...effects(id) } : []));
  const changes = rules.ordered
    .filter(({ name }) => reached.includes(name) || dockets.some((docket) => docket.reached.includes(name)))
    .map((rule): RuleChange => {
      const { name } = rule;
      const isEdited = edited.includes(name) || dockets.some((docket) => docket.edited.includes(name));
      const change = !before.has(name) ? 'added' : isEdited ? 'changed' : 'downstream';
      const stale = dockets.filter(
        (docket) => !docket.idle.includes(name) && (reached.includes(name) || docket.reached.includes(name)),
      );
      // A new rule runs once even under a seal, and no seal covers the outline.
      const isHeld = (docket: (typeof dockets)[number]): boolean =>
        docket.seal !== undefined &&
        change !== 'added' &&
        !docket.reached.includes(name) &&
        !(rule.ignoresSeals && edited.includes(name));
      const count = (held: boolean): number =>
        stale
          .filter((docket) => isHeld(docket) === held)
          .reduce((sum, docket) => sum + stepsIn(docket, rule, rules), 0);
      return {
        name,
        change,
        nodes: count(false),
        heldBySeal: count(true),
        ...(rule.when && change !== 'downstream' && { atMost: true }),
      };
    });
  const removed = [...before.keys()].filter((name) => !rules.get(name));
  return [
    ...changes,
    ...removed.map((name): RuleChange => ({ name, change: 'removed', nodes: 0, heldBySeal: 0 })),
  ];
}

export async function diff(
  { layout, config }: Context,
  { base = 'HEAD', onEvent }: DiffOptions = {},
): Promise<Diff> {
  const outline = existsSync(layout.topics) ? await readOutline(layout) : null;
  const head = sideOf(config, (await Lockfile.read(layout)).asRead, outline);
  const before = await baseSide(layout.root, base, (message) => onEvent?.({ kind: 'notice', message }));
  const ruleSet = ruleSetIn({ layout, config });
  const effects = outlineEffects(before, head, ruleSet, existsSync(layout.learned));
  const [dockets, rules] = [docketChanges(before, head), ruleChanges(before, head, ruleSet, effects)];
  const discovers = !isDeepStrictEqual(before.discover ?? head.discover, head.discover);
  return {
    changed: discovers || dockets.length + rules.length > 0,
    dockets,
    rules,
    ...(discovers && { discover: 'changed' }),
  };
}
