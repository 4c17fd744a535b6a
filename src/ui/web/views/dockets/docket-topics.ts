// A docket's progress and its chart of topics, for the docket's own view.

import type { Workspace } from '../../../../actions/workspace.ts';
import { codeOf, PipelineError } from '../../../../errors.ts';
import { counted } from '../../../../figures.ts';
import { type Content, html } from '../../markup/html.ts';
import { scopeOf } from '../../requests/held.ts';
import { reviewLink, topicsLink } from '../../requests/links.ts';
import { problem } from '../frame.ts';
import { chartOf, reportLinks } from '../topics/outline.ts';
import { progressBar } from '../topics/review.ts';

const MOST_CHARTED = 12;

async function sectionsOf(workspace: Workspace, docket: string, isEditing: boolean): Promise<Content> {
  const scope = scopeOf(docket);
  const hasTopics = (await workspace.outline()).forDocket(docket).list.length > 0;
  // Counting the work takes time in a large docket, which someone who only searches should not pay.
  if (!hasTopics && !isEditing) return null;
  const review = await workspace.review({ targets: scope.targets });
  const { topics } = await workspace.topics({ targets: scope.targets });
  const charted =
    topics.length <= MOST_CHARTED
      ? topics
      : topics
          .filter(({ depth }) => depth === 0)
          .toSorted(
            (a, b) => b.confirmed.records - a.confirmed.records || b.suggested.records - a.suggested.records,
          )
          .slice(0, MOST_CHARTED);
  return html`<h2><a href="${reviewLink({ docket })}">Review</a></h2>
    ${progressBar(review)}
    <h2><a href="${topicsLink(docket)}">Topics</a></h2>
    ${hasTopics ? [chartOf(charted, scope), charted.length < topics.length && html`<p><a href="${topicsLink(docket)}">All ${counted(topics.length, 'topic')}</a></p>`, reportLinks(scope)] : html`<p>There is no topic yet.</p>`}`;
}

/** The rest of the docket is still shown when the outline has a mistake. */
export const docketTopics = (workspace: Workspace, docket: string, isEditing: boolean): Promise<Content> =>
  sectionsOf(workspace, docket, isEditing).catch((error: unknown) => {
    if (!(error instanceof PipelineError)) throw error;
    return codeOf(error) !== 'not-built' && problem(error);
  });
