// Words the accuracy of suggestions for a terminal.

import { counted, grouped } from '../../../figures.ts';
import type { Accuracy, Estimate, Figures, Measurement } from '../../../query/learning/measure.ts';
import { table } from '../output/table.ts';

const percent = (share: number): number => Math.round(share * 100);

export const estimateText = (estimate: Estimate | null): string =>
  estimate ? `${percent(estimate.value)}% (${percent(estimate.low)}–${percent(estimate.high)})` : '-';

const cellsOf = ({ right, wrong, missed, precision, recall }: Figures): (string | number)[] => [
  right,
  wrong,
  missed,
  estimateText(precision),
  estimateText(recall),
];

function linesOf({ basis, title, caveat, kinds }: Measurement): string[] {
  const unit = basis === 'cross-validation' ? 'passage' : 'comment';
  const rows = kinds.flatMap((kind) => [
    [`${kind.by}, on ${counted(kind.compared, unit)}`, '(all)', ...cellsOf(kind)],
    ...kind.topics
      .filter(({ precision, recall }) => precision ?? recall)
      .map((topic) => ['', topic.topic, ...cellsOf(topic)]),
  ]);
  return [
    title,
    caveat,
    '',
    ...table(['suggested by', 'topic', 'right', 'wrong', 'missed', 'precision', 'recall'], rows),
    '',
  ];
}

function adviceOn({ drawn, toRead }: Accuracy['sample']): string[] {
  if (drawn === 0)
    return ['For figures without bias, draw a blind sample and read it: pipeline review --sample 100'];
  return toRead > 0 ? [`Still to read in the blind sample: ${grouped(toRead)} of ${grouped(drawn)}.`] : [];
}

export const accuracyLines = ({ measurements, sample }: Accuracy): string[] => [
  ...measurements.flatMap(linesOf),
  measurements.length > 0
    ? 'The ranges are 95% intervals.'
    : 'There is nothing to measure yet. It takes suggestions, and comments that people have read or coded.',
  ...adviceOn(sample),
];
