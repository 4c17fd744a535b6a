// What a report's method says of suggestions: that they are left out, or how often they are right.

import { counted } from '../../figures.ts';
import type { Estimate, Figures, Measurement } from '../learning/measure.ts';
import type { TopicCounts } from '../topic-counts/count-topics.ts';
import type { Block, Cell } from './model.ts';
import { paragraph } from './wording.ts';

const percent = (share: number): number => Math.round(share * 100);

const estimateText = (estimate: Estimate | null): string =>
  estimate ? `${percent(estimate.value)}% (${percent(estimate.low)}–${percent(estimate.high)})` : 'Not known';

const cellsOf = ({ right, wrong, missed, precision, recall }: Figures): Cell[] => [
  right,
  wrong,
  missed,
  estimateText(precision),
  estimateText(recall),
];

function* measurementOf(
  { basis, title, caveat, kinds }: Measurement,
  titles: ReadonlyMap<string, string>,
): Generator<Block> {
  const unit = basis === 'cross-validation' ? 'passage' : 'comment';
  yield paragraph(`${title}. ${caveat}`);
  yield {
    kind: 'table',
    label: `Accuracy of suggestions: ${title}`,
    columns: [
      { title: 'Suggested by', share: 4 },
      ...['Right', 'Wrong', 'Missed'].map((name) => ({ title: name, share: 1, isFigure: true as const })),
      ...['Precision', 'Recall'].map((name) => ({ title: name, share: 2, isFigure: true as const })),
    ],
    rows: kinds.flatMap((kind) => [
      [`${kind.by}, all topics, on ${counted(kind.compared, unit)}`, ...cellsOf(kind)],
      ...kind.topics
        .filter(({ topic, precision, recall }) => titles.has(topic) && (precision ?? recall))
        .map((figures) => [`${kind.by}: ${titles.get(figures.topic)}`, ...cellsOf(figures)]),
    ]),
  };
}

/** `accuracy` is undefined if the report leaves suggestions out. */
export function* suggestionsOf(
  accuracy: readonly Measurement[] | undefined,
  { topics }: TopicCounts,
): Generator<Block> {
  if (!accuracy)
    return yield paragraph(
      'Only excerpts that were coded or confirmed are counted and quoted. Unconfirmed suggestions are left out.',
    );
  const measured =
    accuracy.length === 0
      ? 'Their accuracy has not been measured.'
      : 'Below, precision is the share of suggestions that agree with the coding, and recall is the share of the coding that was suggested. The ranges are 95% intervals. A kind of suggestion that is not listed has not been measured.';
  yield paragraph(
    `This report includes suggestions, which a program made and nobody has confirmed. Each is marked, and they are counted apart. ${measured}`,
    'caution',
  );
  const titles = new Map(topics.map(({ id, title }) => [id, title]));
  for (const measurement of accuracy) yield* measurementOf(measurement, titles);
}
