// Gathers what a report's method says: what is held, what was read, and how far suggestions can be trusted.

import { PipelineError } from '../errors.ts';
import type { Method } from '../query/report/method.ts';
import { conflictsIn } from '../query/review/conflicts.ts';
import { progressIn, type ReadState } from '../query/review/progress.ts';
import { FILTER_LIST } from '../query/search/filters/filter-list.ts';
import type { CodedScope, ScopeOptions } from '../query/topic-counts/coded-scope.ts';
import type { Context } from '../workspace/context.ts';
import { Layout } from '../workspace/paths/layout.ts';
import { selectHeld } from '../workspace/targets/targets.ts';
import { accuracy } from './learning/accuracy.ts';
import { status } from './status.ts';

const quoted = (value: string): string => (/^[\w.:=-]+$/.test(value) ? value : `"${value}"`);

/** A whole docket is the report's subject, and no limit. */
function limitsOf(options: ScopeOptions, { selection }: CodedScope): string[] {
  const { targets = [], query, forms } = options;
  const isDocket = (target: string): boolean =>
    selection.some(({ id }) => id === target.replace(/^docket:/, ''));
  return [
    ...(targets.every(isDocket) ? [] : [targets.join(', ')]),
    ...(query?.trim() ? [`comments that match ${query}${forms ? ', in any form' : ''}`] : []),
    ...FILTER_LIST.flatMap(({ key, name }) => {
      const value = options[key];
      if (value === undefined || ['docket', 'collection', 'suggested'].includes(key)) return [];
      if (typeof value === 'boolean') return `--${value ? '' : 'no-'}${name}`;
      if (key === 'comments') return 'the comments that were named';
      if (name === 'for') return 'one reader’s share';
      return [value].flat().map((one) => `--${name} ${quoted(one)}`);
    }),
  ];
}

/** By docket, and then by comment. A comment that is not listed is unread. */
export type ReadStates = ReadonlyMap<string, ReadonlyMap<string, ReadState>>;

/** Call it before the topics are read, so that the two are not in memory together. */
export async function readStatesIn(context: Context, { targets = [] }: ScopeOptions): Promise<ReadStates> {
  // What is derived stays in memory for as long as its layout does, so this uses a layout of its own.
  const place = { ...context, layout: new Layout(context.layout.root) };
  const states = new Map<string, Map<string, ReadState>>();
  for (const progress of await progressIn(place, selectHeld(context, targets))) {
    const own = progress.comments().map((comment) => [comment.id, progress.stateOf(comment)] as const);
    states.set(progress.work.docket, new Map(own.filter(([, state]) => state !== 'unread')));
  }
  return states;
}

export async function methodFor(
  context: Context,
  options: ScopeOptions,
  scope: CodedScope,
  states: ReadStates,
): Promise<Method> {
  const { selection } = scope;
  const targets = selection.map(({ id }) => `docket:${id}`);
  const { dockets, failures } = await status(context, {
    targets,
    gaps: true,
  });
  if (failures?.length)
    throw new PipelineError('bad-source-file', failures[0]!.message, 'No report was written.');
  const readings = { read: 0, covered: 0, withGap: 0, unread: 0 };
  for (const { docket, comment } of scope.comments)
    readings[states.get(docket)?.get(comment) ?? 'unread'] += 1;
  const shown = new Set(scope.topics.map(({ id }) => id));
  const conflicts = (await conflictsIn(context, selection)).filter(({ topic }) => shown.has(topic));
  return {
    dockets: dockets.map((docket) => ({
      ...docket,
      gaps: typeof docket.gaps === 'number' ? [] : docket.gaps,
    })),
    limits: limitsOf(options, scope),
    readings,
    conflicts: conflicts.length,
    ...(options.suggested && { accuracy: (await accuracy(context, { targets })).measurements }),
  };
}
