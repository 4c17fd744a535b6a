// The build graph as data: the rules and how they connect, or the steps of one comment.

import { findBranch } from '../../graph/find.ts';
import { planNode } from '../../graph/plan-node.ts';
import { policyOf } from '../../graph/request.ts';
import type { RuleSet } from '../../graph/rule-set.ts';
import { rootRef } from '../../graph/runtime.ts';
import { isStep, type Step } from '../../graph/steps.ts';
import type { BranchRef } from '../../graph/store.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import { reading, type Session } from '../build/session/session.ts';
import type { Context } from '../workspace/context.ts';
import { selectHeld } from '../workspace/targets/targets.ts';

export interface GraphRule {
  readonly name: string;
  readonly version: number | string;
  readonly each: string;
  readonly inputs: readonly string[];
  readonly outputs: readonly string[];
  /** The rule runs after all other work, because it is deferred or costly. */
  readonly deferred: boolean;
  readonly costly: boolean;
}

export interface GraphNode {
  readonly id: string;
  readonly kind: 'docket' | 'comment' | 'collection' | 'source' | 'rule' | 'step' | 'output';
  readonly label: string;
}

export interface Graph {
  readonly rules: readonly GraphRule[];
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly { readonly from: string; readonly to: string }[];
}

class Drawing {
  readonly #nodes = new Map<string, GraphNode>();
  readonly #edges = new Map<string, { from: string; to: string }>();

  node(kind: GraphNode['kind'], name: string, label = name): string {
    const id = `${kind}:${name}`;
    if (!this.#nodes.has(id)) this.#nodes.set(id, { id, kind, label });
    return id;
  }

  edge(from: string, to: string): void {
    this.#edges.set(`${from}\n${to}`, { from, to });
  }

  finish(rules: readonly GraphRule[]): Graph {
    return { rules, nodes: [...this.#nodes.values()], edges: [...this.#edges.values()] };
  }
}

const describeRules = (rules: RuleSet): GraphRule[] =>
  rules.ordered.map(({ name, version, level, inputs, outputs, store, deferred, costly }) => ({
    name,
    version,
    each: rules.schema.nouns[level],
    inputs,
    outputs: [...(outputs?.names ?? []), ...(store ? [`${store}.sqlite`] : [])],
    deferred: Boolean(deferred || costly),
    costly: Boolean(costly),
  }));

/** Returns the source inputs that it drew. */
function drawRules(drawing: Drawing, rules: readonly GraphRule[]): string[] {
  const sources = new Set<string>();
  for (const { name, each, inputs, outputs } of rules) {
    const rule = drawing.node('rule', name, `${name} (each ${each})`);
    for (const input of inputs) {
      const isRule = rules.some((other) => other.name === input);
      const from = drawing.node(isRule ? 'rule' : 'source', input);
      if (!isRule) sources.add(from);
      drawing.edge(from, rule);
    }
    for (const output of outputs) drawing.edge(rule, drawing.node('output', `${each}/${output}`, output));
  }
  return [...sources];
}

async function drawComment(drawing: Drawing, session: Session, ref: BranchRef): Promise<void> {
  const found = await findBranch(session, ref, await session.runtime.forest.open(rootRef(ref.tree)));
  if (!found) return;
  const { steps: stale } = planNode(session, found, policyOf({ trees: [] }, session.rules));
  const comment = drawing.node('comment', ref.branch);
  const drawStep = ({ rule: { name }, leaf }: Step): string => {
    const mark = stale.some((step) => step.rule === name && step.leaf === leaf) ? ' (stale)' : '';
    return drawing.node('step', `${ref.branch}/${name}/${leaf}`, `${name} ${leaf}`.trim() + mark);
  };
  const drawSource = (label: string): string => {
    const source = drawing.node('source', `${ref.branch}/${label}`, label);
    drawing.edge(comment, source);
    return source;
  };
  for (const step of found.steps) {
    for (const { name, slots } of step.inputs) {
      for (const { leaf, supply } of slots) {
        if (supply)
          drawing.edge(
            isStep(supply) ? drawStep(supply) : drawSource(supply.label ?? (leaf || name)),
            drawStep(step),
          );
      }
    }
    const logged = found.last?.steps.find(({ rule, leaf }) => rule === step.rule.name && leaf === step.leaf);
    const outputs = [
      ...(logged?.outputs?.map(([path]) => path) ?? []),
      ...(step.rule.store ? [`${step.rule.store}.sqlite`] : []),
    ];
    for (const output of outputs)
      drawing.edge(drawStep(step), drawing.node('output', `${ref.branch}/${output}`, output));
  }
}

/** A docket is one node, however many comments it has. A comment is drawn step by step. */
export async function graph(context: Context, target?: string): Promise<Graph> {
  const ruleSet = ruleSetIn(context);
  const rules = describeRules(ruleSet);
  const selection = selectHeld(context, target === undefined ? [] : [target]);
  return reading(context, ruleSet, async (session) => {
    const drawing = new Drawing();
    const sources = selection.some(({ comments }) => comments) ? [] : drawRules(drawing, rules);
    for (const { id, comments } of selection) {
      for (const branch of comments ?? []) await drawComment(drawing, session, { tree: id, branch });
      if (comments) continue;
      const docket = drawing.node(
        'docket',
        id,
        `${id} (${session.log.tally(id).comments ?? 0} comments built)`,
      );
      for (const source of sources) drawing.edge(docket, source);
    }
    for (const tree of session.collections.treesFor(selection, target === undefined)) {
      const label = `${tree} (${session.log.tally(tree).comments ?? 0} documents built)`;
      for (const name of session.collections.rules)
        drawing.edge(drawing.node('collection', tree, label), drawing.node('rule', name));
    }
    return drawing.finish(rules);
  });
}
