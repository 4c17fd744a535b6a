// Gathers what a report's method says: what is held, what was read, and how far suggestions can be trusted.

import { PipelineError } from '../errors.ts';
import type { Method } from '../query/report/method.ts';
import { conflictsIn } from '../query/review/conflicts.ts';
import { progressIn } from '../query/review/progress.ts';
import { FILTER_LIST } from '../query/search/filters/filter-list.ts';
import type { CodedScope, ScopeOptions } from '../query/topic-counts/coded-scope.ts';
import type { Context } from '../workspace/context.ts';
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

export async function methodFor(context: Context, options: ScopeOptions, scope: CodedScope): Promise<Method> {
  const { selection } = scope;
  const targets = selection.map(({ id }) => `docket:${id}`);
  const { dockets, failures } = await status(context, {
    targets,
    gaps: true,
  });
  if (failures?.length)
    throw new PipelineError('bad-source-file', failures[0]!.message, 'No report was written.');
  const readings = { read: 0, covered: 0, withGap: 0, unread: 0 };
  for (const progress of await progressIn(context, selection))
    for (const comment of progress.comments()) readings[progress.stateOf(comment)] += 1;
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
