// Draws a docket's comments by the day that they were received, against its deadline.

import { counted, grouped } from '../../../figures.ts';
import { type Content, html, separated } from '../markup/html.ts';
import { searchLink } from '../requests/links.ts';
import { type Bar, barsOf, type DayCount, dayAfter, totalOf } from './day-bars.ts';
import type { Received } from './received.ts';

// Heights are in pixels from the top. Widths are percentages, so that the chart stretches and its lettering does not.
const PEAK = 36;
const BASELINE = 150;
const SHORTEST_BAR = 2;

const percent = (share: number): string => `${(share * 100).toFixed(3)}%`;

const receivedLink = (docket: string, since: string, until?: string): string =>
  searchLink({ docket, date: 'received', since, until });

function drawBars(docket: string, bars: readonly Bar[], most: number): Content {
  return bars.map(({ since, until, count, isLate }, index) => {
    if (count === 0) return null;
    const height = Math.max(SHORTEST_BAR, Math.round(((BASELINE - PEAK) * count) / most));
    const days = since === until ? since : `${since} to ${until}`;
    // The table below has the same links for the keyboard.
    return html`<a href="${receivedLink(docket, since, until)}" tabindex="-1"><title>${days}: ${counted(count, 'comment')}</title><rect class="${isLate ? 'late' : 'timely'}" x="${percent((index + 0.1) / bars.length)}" width="${percent(0.8 / bars.length)}" y="${BASELINE - height}" height="${height}"/></a>`;
  });
}

function drawDeadline(bars: readonly Bar[], deadline: string): Content {
  const share = bars.findIndex(({ isLate }) => isLate) / bars.length;
  const [x, isOnRight] = [percent(share), share > 0.5];
  return html`<line class="deadline" x1="${x}" x2="${x}" y1="0" y2="${BASELINE + 4}"/>
    <text class="deadline" x="${x}" dx="${isOnRight ? -6 : 6}" y="12" text-anchor="${isOnRight ? 'end' : 'start'}">Deadline ${deadline}</text>`;
}

const dayTable = (docket: string, days: readonly DayCount[]): Content => html`<details>
  <summary>As a table</summary>
  <ul class="days">${days.map(
    ({ day, count }) =>
      html`<li><a href="${receivedLink(docket, day, day)}">${day}</a> <span>${grouped(count)}</span></li>`,
  )}</ul>
</details>`;

export function chart(docket: string, { days, undated }: Received, deadline: string | null): Content {
  if (days.length === 0)
    return undated > 0 && html`<p class="quiet">No comment says when it was received.</p>`;
  const { bars, daysPerBar, outliers } = barsOf(days, deadline);
  const most = Math.max(...bars.map(({ count }) => count));
  const late = deadline === null ? 0 : totalOf(days.filter(({ day }) => day > deadline));
  const caption = [
    `Comments by day received${daysPerBar > 1 ? `, ${daysPerBar} days to a bar` : ''}`,
    deadline === null
      ? 'no deadline is known'
      : late > 0
        ? html`<a href="${receivedLink(docket, dayAfter(deadline))}">${grouped(late)} after the deadline</a>`
        : 'none after the deadline',
    outliers > 0 && `${grouped(outliers)} outside these dates`,
    undated > 0 && `${grouped(undated)} with no date`,
  ];
  return html`<figure class="chart">
    <svg width="100%" height="${BASELINE + 22}" role="group" aria-label="Bar chart of comments by day received">
      <line class="grid" x1="0" x2="100%" y1="${PEAK}" y2="${PEAK}"/>
      <text x="0" y="${PEAK - 5}">${grouped(most)}</text>
      ${drawBars(docket, bars, most)}
      <line class="axis" x1="0" x2="100%" y1="${BASELINE}" y2="${BASELINE}"/>
      ${deadline !== null && drawDeadline(bars, deadline)}
      <text x="0" y="${BASELINE + 18}">${bars[0]!.since}</text>
      <text x="50%" y="${BASELINE + 18}" text-anchor="middle">${bars[bars.length >> 1]!.since}</text>
      <text x="100%" y="${BASELINE + 18}" text-anchor="end">${bars.at(-1)!.until}</text>
    </svg>
    <figcaption>${separated(caption)}${dayTable(docket, days)}</figcaption>
  </figure>`;
}
