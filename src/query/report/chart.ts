// The chart of topics, for the report and the page: a bar for each topic, divided by stance.
// It is a table with a small SVG in each row, so that it wraps on a phone and needs no inline style.

import { grouped } from '../../figures.ts';
import { type Content, type Html, html } from '../../html.ts';
import { type Stance, STANCE_LABELS, STANCES } from '../coded/stances.ts';

export interface ChartedTopic {
  readonly id: string;
  readonly title: string;
  /** Zero for a topic that has no parent. */
  readonly depth: number;
  readonly confirmed: { readonly records: number; readonly stances: Readonly<Record<Stance, number>> };
  /** Drawn as a thin bar of its own. */
  readonly suggested?: { readonly records: number };
}

const DEEPEST_INDENT = 3;

// The colours are Okabe and Ito's, which colour-blind readers can tell apart, and have no good or bad side.
export const CHART_STYLE = `
.topic-chart { margin: 1rem 0; }
.topic-chart table { width: 100%; border-collapse: collapse; table-layout: fixed; }
.topic-chart :is(th, td) { padding: .3rem .5rem .3rem 0; border: 0; text-align: left; vertical-align: middle; }
.topic-chart th { font-weight: inherit; }
.topic-chart thead th { font-size: .8125rem; }
.topic-chart .name { width: 42%; }
.topic-chart .figure { width: 5rem; text-align: right; font-variant-numeric: tabular-nums; }
.topic-chart .depth-1 { padding-left: 1rem; }
.topic-chart .depth-2 { padding-left: 2rem; }
.topic-chart .depth-3 { padding-left: 3rem; }
.topic-chart td svg { display: block; width: 100%; }
.topic-chart figcaption { display: flex; flex-wrap: wrap; gap: .25rem 1rem; font-size: .8125rem; }
.topic-chart .support { fill: #0072b2; }
.topic-chart .oppose { fill: #d55e00; }
.topic-chart .change { fill: #e6b800; }
.topic-chart .mixed { fill: #cc79a7; }
.topic-chart .none { fill: #8b949e; }
.topic-chart rect.suggested { fill: #56b4e9; }
@media screen and (max-width: 36rem) {
  .topic-chart tr { display: flex; flex-wrap: wrap; align-items: center; }
  .topic-chart tr > :first-child { width: 100%; padding-bottom: 0; }
  .topic-chart tr > :nth-child(2) { flex: 1; min-width: 0; }
}
`;

const LABELS = { ...STANCE_LABELS, suggested: 'Suggested, not confirmed' };

function barOf({ confirmed, suggested }: ChartedTopic, most: number): Content {
  const percent = (records: number): string => `${((100 * records) / most).toFixed(2)}%`;
  const parts = STANCES.filter((stance) => confirmed.stances[stance] > 0);
  const described = (stance: Stance): string => `${LABELS[stance]}: ${grouped(confirmed.stances[stance])}`;
  const label = [...parts.map(described), ...(suggested?.records ? [`Suggested: ${suggested.records}`] : [])];
  if (label.length === 0) return '';
  let before = 0;
  const bars = parts.map((stance) => {
    const records = confirmed.stances[stance];
    before += records;
    return html`<rect class="${stance}" x="${percent(before - records)}" width="${percent(records)}" height="14"><title>${described(stance)}</title></rect>`;
  });
  const thinBar =
    !!suggested?.records &&
    html`<rect class="suggested" y="16" width="${percent(suggested.records)}" height="4" />`;
  return html`<svg height="${thinBar ? 20 : 14}" role="img" aria-label="${label.join(', ')}">${bars}${thinBar}</svg>`;
}

/** `linkOf` returns the address of a topic's own view. */
export function topicChart(topics: readonly ChartedTopic[], linkOf: (id: string) => string): Html {
  const hasSuggestions = topics.some(({ suggested }) => suggested?.records);
  const most = topics.reduce(
    (largest, { confirmed, suggested }) => Math.max(largest, confirmed.records, suggested?.records ?? 0),
    1,
  );
  const keys = [
    ...STANCES.filter((stance) => topics.some(({ confirmed }) => confirmed.stances[stance] > 0)),
    ...(hasSuggestions ? (['suggested'] as const) : []),
  ].map(
    (key) =>
      html`<span><svg width="10" height="10" aria-hidden="true"><rect class="${key}" width="10" height="10" /></svg> ${LABELS[key]}</span>`,
  );
  const rows = topics.map(
    (topic) => html`<tr>
      <th scope="row" class="depth-${Math.min(topic.depth, DEEPEST_INDENT)}"><a href="${linkOf(topic.id)}">${topic.title}</a></th>
      <td>${barOf(topic, most)}</td>
      <td class="figure">${grouped(topic.confirmed.records)}</td>
      ${hasSuggestions && html`<td class="figure">${grouped(topic.suggested?.records ?? 0)}</td>`}
    </tr>`,
  );
  return html`<figure class="topic-chart">
    <table>
      <thead><tr>
        <th scope="col" class="name">Topic</th><th scope="col">Positions</th><th scope="col" class="figure">Comments</th>
        ${hasSuggestions && html`<th scope="col" class="figure">Suggested</th>`}
      </tr></thead>
      <tbody>${rows}</tbody>
    </table>
    <figcaption>${keys}</figcaption>
  </figure>`;
}
