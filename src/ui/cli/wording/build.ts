// Describes what a build is doing, and what it did.

import { allGaps } from '../../../actions/results.ts';
import type { BuildEvent, BuildResult, BuiltDocket } from '../../../build/reports/build-report.ts';
import type { Failure } from '../../../build/reports/failures.ts';
import type { ModelReport } from '../../../build/reports/model-report.ts';
import { counted, duration, grouped } from '../../../figures.ts';
import { oneLine } from '../../../safe-text.ts';
import { isDocketTree } from '../../../workspace/paths/trees.ts';
import type { Terminal } from '../output/terminal.ts';

const MOST_FAILURES_SHOWN = 20;

// Everyday names for the progress of the built-in slow rules. Any other rule is shown by its name, with a bare count.
const PROGRESS_LABELS = new Map([
  ['ocr', { label: 'OCR', unit: 'pages' }],
  ['embed', { label: 'Embedding', unit: 'chunks' }],
  ['model', { label: 'Asking the model', unit: 'requests' }],
]);

export function describeFailure({ node, rule, file, message }: Failure): string {
  if (node === undefined) return message;
  const subject = oneLine(`${node}${file ? ` (${file})` : ''}`);
  return rule ? `${subject}: the rule "${rule}" failed: ${message}` : `${subject} was not built: ${message}`;
}

/** Prints a rule's message only once, because a server that is down fails every comment in the same words. */
function failureReporter(terminal: Pick<Terminal, 'error'>): (failure: Failure) => void {
  const timesSeen = new Map<string, number>();
  let shown = 0;
  return (failure) => {
    if (shown > MOST_FAILURES_SHOWN) return;
    const { rule, message } = failure;
    const key = JSON.stringify([rule, message]);
    const times = rule === undefined ? 1 : (timesSeen.get(key) ?? 0) + 1;
    timesSeen.set(key, times);
    if (times === 1) {
      terminal.error(
        ++shown > MOST_FAILURES_SHOWN ? 'Further failures are only counted.' : describeFailure(failure),
      );
    } else if (times === 2) {
      terminal.error(`The rule "${rule}" failed again with the same message. Repeats are only counted.`);
    }
  };
}

export function buildReporter(
  terminal: Pick<Terminal, 'notice' | 'progress' | 'error'>,
): (event: BuildEvent) => void {
  const reportFailure = failureReporter(terminal);
  return (event) => {
    switch (event.kind) {
      case 'notice':
        return terminal.notice(event.message);
      case 'pulling':
        return terminal.progress({ ...event, label: `Pulling ${event.docket}`, unit: 'comments' });
      case 'building':
        return terminal.progress({
          ...event,
          label: `Building ${event.docket}`,
          unit: isDocketTree(event.docket) ? 'comments' : 'documents',
        });
      case 'deferred':
        return terminal.progress({
          ...event,
          ...(PROGRESS_LABELS.get(event.rule) ?? { label: `Running the rule "${event.rule}"` }),
        });
      case 'changed':
        return;
      case 'failure':
        return reportFailure(event.failure);
      default:
        return event satisfies never;
    }
  };
}

function nonZero(counts: object): string {
  const entries = Object.entries(counts) as [string, number][];
  return entries.flatMap(([name, count]) => (count > 0 ? `${grouped(count)} ${name}` : [])).join(', ');
}

const describeDocket = ({ id, state, comments }: BuiltDocket): string =>
  `${oneLine(id)}${state === 'sealed' ? ' (sealed)' : ''}: ${nonZero(comments) || 'no comment changed'}`;

function describeModel({ requests, tokens, droppedQuotes, unknownTopics, waiting }: ModelReport): string[] {
  const dropped = [
    droppedQuotes > 0 && `${counted(droppedQuotes, 'quote')} that the comments do not have`,
    unknownTopics > 0 && `${counted(unknownTopics, 'excerpt')} under an unknown topic`,
  ].filter(Boolean);
  return [
    requests > 0 && `Sent the model ${counted(requests, 'request')}, of about ${grouped(tokens)} tokens.`,
    dropped.length > 0 && `Dropped from its answers: ${dropped.join(', and ')}.`,
    waiting > 0 &&
      `Stopped at model.maxRequests, with ${counted(waiting, 'comment')} left. To go on: pipeline build`,
  ].filter((line) => line !== false);
}

export function describeBuild(result: BuildResult, seconds: number): string[] {
  const rules = Object.entries(result.rules).flatMap(([name, counts]) =>
    nonZero(counts) ? `  ${name}: ${nonZero(counts)}` : [],
  );
  const { unread = 0 } = result;
  const gaps = allGaps(result) - unread;
  const stoppedAtLimit =
    !result.complete && !result.model?.waiting && !result.interrupted && result.failures.length === 0;
  if (result.dockets.length === 0 && !result.collections && result.complete) {
    return ['No docket is tracked here. Name one: pipeline build docket:CMS-2026-2377'];
  }
  return [
    ...result.dockets.map(describeDocket),
    ...(result.collections ?? []).map(
      ({ id, documents }) => `${oneLine(id)}: ${counted(documents, 'document')}`,
    ),
    ...(rules.length > 0 ? [`Steps, in ${duration(seconds)}:`, ...rules] : ['No step had to run.']),
    ...(unread > 0 ? [`${counted(unread, 'file')} not read yet. To go on: pipeline build`] : []),
    ...(gaps > 0
      ? [`${counted(gaps, 'gap')} that search cannot see. List them with: pipeline status --gaps`]
      : []),
    ...(result.model ? describeModel(result.model) : []),
    ...(stoppedAtLimit ? ['Stopped at --limit. Run the same command again to go on.'] : []),
  ];
}
