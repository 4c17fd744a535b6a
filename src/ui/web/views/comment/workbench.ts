// Adds a comment's coding to its view: the excerpts, and under `serve --as` all that edits them.

import { countWhile, type Range, storedOffset } from '../../../../../rules/document/plain-text.ts';
import type { Passage } from '../../../../../rules/index.ts';
import { commentTextOf, type PlainComment } from '../../../../../rules/topics/comment-text.ts';
import { Outline } from '../../../../../rules/topics/topic.ts';
import type { CommentText } from '../../../../actions/read-comment.ts';
import type { CommentReading } from '../../../../actions/review/reading-of.ts';
import { PipelineError } from '../../../../errors.ts';
import { counted } from '../../../../figures.ts';
import type { Excerpt } from '../../../../query/topics/excerpt.ts';
import { type Content, html, separated } from '../../markup/html.ts';
import { changedLink, EXCERPT } from '../../requests/links.ts';
import { isBlind } from '../../requests/next-unread.ts';
import { type PageRequest, textIn } from '../../requests/page-request.ts';
import { textDigest } from '../../requests/text-digest.ts';
import { type Marking, wordCoder } from '../coded-words.ts';
import { keyHint, problem } from '../frame.ts';
import type { Readable, ShownText } from '../text.ts';
import { commentFields } from './comment-fields.ts';
import { excerptDialog } from './excerpt-dialog.ts';
import { excerptList, markingsOf, type ShownExcerpt, shownExcerpts } from './excerpt-list.ts';
import { readingButtons, readingState } from './reading-state.ts';

const CLOSING_MARKS = 4;

export interface Coding {
  readonly comment: CommentText;
  readonly plain: PlainComment;
  readonly outline: Outline;
  readonly excerpts: readonly ShownExcerpt[];
  /** The ranges of `plain` that are the notice's own words. */
  readonly pasted: readonly Range[];
  /** Null on a read-only page. */
  readonly reading: CommentReading | null;
  /** What could not be loaded. */
  readonly problems: Content;
}

/** A comment can still be read when its coding cannot, as when `topics.yaml` has a mistake. */
export async function loadCoding(
  { workspace, person, url }: PageRequest,
  comment: CommentText,
): Promise<Coding> {
  const messages = new Set<string>();
  const orElse =
    <T>(fallback: T) =>
    (error: unknown): T => {
      if (!(error instanceof PipelineError)) throw error;
      messages.add(error.message);
      return fallback;
    };
  const { docket, id } = comment;
  const outline = await workspace.outline().catch(orElse(new Outline()));
  const { excerpts } = await workspace
    .excerpts({ comment: id, suggested: isBlind(url) ? 'exclude' : 'include' })
    .catch(orElse({ excerpts: [] }));
  const plain = commentTextOf(comment);
  return {
    comment,
    plain,
    pasted: await workspace.noticeWordsIn(docket, plain.text).catch(orElse([])),
    outline: outline.forDocket(docket),
    excerpts: shownExcerpts(excerpts, outline),
    reading: person ? await workspace.readingOf(id).catch(orElse(null)) : null,
    problems: [...messages].map((message) => problem({ message })),
  };
}

function storedPlaceOf(
  { pieces }: PlainComment,
  offset: number | null | undefined,
): [Passage, number] | undefined {
  const piece =
    typeof offset === 'number' ? pieces[countWhile(pieces, ({ at }) => at <= offset) - 1] : undefined;
  return piece && [piece.passage, storedOffset(piece.paragraph, offset! - piece.at)];
}

/** The address's `excerpt` names one to open the text at. */
export function codedText(
  { person, url }: PageRequest,
  coding: Coding,
): Pick<Readable<never>, 'coder' | 'opensAt'> {
  const { plain, excerpts, reading } = coding;
  const flag = html`<span class="flag good">Added by its writer</span>`;
  const added = (reading?.added ?? []).map(({ start, end }): Marking => ({
    start,
    end,
    kind: 'added',
    flag,
  }));
  const pasted = coding.pasted.map(([start, end]): Marking => ({
    start,
    // The flag follows the punctuation that closes the words.
    end: end + /^[.?!,;:)\]”"’]*/.exec(plain.text.slice(end, end + CLOSING_MARKS))![0].length,
    kind: 'pasted',
    flag: html`<span class="flag">The notice’s words</span>`,
  }));
  const asked = excerpts.find(({ key }) => key === textIn(url, 'excerpt'));
  return {
    coder: wordCoder(plain, [...markingsOf(excerpts, asked), ...added, ...pasted], person !== undefined),
    opensAt: storedPlaceOf(plain, asked?.start),
  };
}

function listOf({ person, url }: PageRequest, { plain, excerpts }: Coding, text: ShownText): Content {
  function linkElsewhere({ start, key, whole }: Excerpt): string | undefined {
    const place = whole ? undefined : storedPlaceOf(plain, start);
    const link = place && text.linkToPartAt(...place);
    return link && `${changedLink(new URL(link, url), { excerpt: key })}#${EXCERPT}`;
  }
  return excerptList(excerpts, { person, linkElsewhere });
}

function headingOf({ excerpts }: Coding): Content {
  const suggestions = excerpts.filter(({ suggested }) => suggested).length;
  return separated(
    [
      counted(excerpts.length - suggestions, 'excerpt'),
      suggestions > 0 && counted(suggestions, 'suggestion'),
    ],
    ', ',
  );
}

/** A read-only page keeps the room beside the text for the original. */
export const foldedExcerpts = (pageRequest: PageRequest, coding: Coding, text: ShownText): Content =>
  coding.excerpts.length > 0 &&
  html`<details class="panel"><summary>${headingOf(coding)}</summary>${listOf(pageRequest, coding, text)}</details>`;

export function workbench(
  pageRequest: PageRequest & { readonly person: string },
  coding: Coding,
  { text, letter, originalSwitch }: { text: ShownText; letter: Content; originalSwitch: Content },
): { body: Content; commands: Content } {
  const { person, url } = pageRequest;
  const { comment, plain, outline, excerpts, reading } = coding;
  const body = html`<div class="bench">
    ${letter}
    <aside class="bench-panel" aria-label="Coding">
      <div id="reading-state" data-live>${reading && readingState(reading, person)}</div>
      ${originalSwitch}
      <div id="excerpts" data-live>
        <h2>${headingOf(coding)}</h2>
        ${isBlind(url) && html`<p class="quiet">This is a blind sample, so suggestions are hidden.</p>`}
        ${excerpts.length > 0 ? listOf(pageRequest, coding, text) : html`<p class="quiet">Select words with the mouse, or with<kbd>j</kbd> and<kbd>l</kbd>, and press<kbd>c</kbd>.</p>`}
      </div>
      <div id="comment-fields" data-live>${commentFields(comment, person)}</div>
    </aside>
    ${excerptDialog(outline, { docket: comment.docket, id: comment.id, text: textDigest(plain) })}
  </div>`;
  const commands = html`<button type="button" id="code" aria-keyshortcuts="c">Code<span id="code-label"> the whole comment</span>${keyHint('c')}</button>
    <div id="steps" data-live>${reading && readingButtons(reading, text.later)}</div>`;
  return { body, commands };
}
