// Writes a report as a Word file: a draft response to comments, for a person to go on editing.

import { zipStream, type ZipText } from '../../../zip-stream.ts';
import type { Block, Heading, Quote, Report, Response } from '../model.ts';
import {
  bookmarkOf,
  FIELD_END,
  fieldStart,
  footnote,
  footnoteMark,
  linkTo,
  opening,
  paragraph,
  run,
  unquoted,
} from './markup.ts';
import { fixedParts, SECTION, SEPARATORS } from './parts.ts';
import { CONTENTS_LEVELS, HEADING_LEVELS } from './styles.ts';
import { tableOf } from './table.ts';

const TITLE = 'Draft response to comments';
const ROLE_STYLES = { caution: 'Caution', aside: 'Aside', item: 'ListBullet' };

/** Only a word processor knows where pages end, so it adds the page numbers when it updates the field. */
function* contentsOf({ contents }: Report): Generator<string> {
  const entries = contents.filter(({ level }) => level <= CONTENTS_LEVELS);
  yield paragraph('TOCHeading', run('Contents'));
  for (const [at, { level, text, anchor }] of entries.entries()) {
    const entry = linkTo(anchor, unquoted(text));
    const start = at === 0 ? fieldStart(`TOC \\o "1-${CONTENTS_LEVELS}" \\h \\z`) : '';
    yield paragraph(`TOC${level}`, start + entry + (at === entries.length - 1 ? FIELD_END : ''));
  }
}

function responseOf({ paragraphs: [first, ...rest] }: Response): string {
  const opened =
    run('Response: ', 'Strong') + (first === undefined ? run('[To be written.]', 'ToDo') : run(first));
  return [opened, ...rest.map((text) => run(text))].map((runs) => paragraph('Response', runs)).join('');
}

class Body {
  /** Word keeps footnotes in a part of their own, so the citations wait here until the text has ended. */
  readonly citations: string[] = [];
  #bookmarks = 0;

  *markupOf(block: Block): Generator<string> {
    switch (block.kind) {
      case 'heading':
        return yield this.#heading(block);
      case 'paragraph':
        // A plain paragraph mostly introduces a table or quotes, so a page must not end with it.
        return yield block.role
          ? paragraph(ROLE_STYLES[block.role], unquoted(block.text))
          : paragraph('Normal', unquoted(block.text), '<w:keepNext/>');
      case 'table':
        return yield* tableOf(block);
      case 'quote':
        return yield this.#quote(block);
      case 'response':
        return yield responseOf(block);
      case 'chart':
        // The table that follows a chart has the same figures.
        return;
      default:
        return block satisfies never;
    }
  }

  #heading({ level, text, anchor }: Heading): string {
    const style = `Heading${Math.min(level, HEADING_LEVELS)}`;
    if (!anchor) return paragraph('Position', unquoted(text));
    const id = this.#bookmarks++;
    const start = `<w:bookmarkStart w:id="${id}" w:name="${bookmarkOf(anchor)}"/>`;
    const layout = id === 0 ? '<w:pageBreakBefore/>' : '';
    return paragraph(style, `${start}${unquoted(text)}<w:bookmarkEnd w:id="${id}"/>`, layout);
  }

  /** A block quote needs no marks of its own, so the writer's marks stay as they were. */
  #quote({ speaker, source, suggestedBy, paragraphs, citation }: Quote): string {
    const mark = footnoteMark(this.citations.push(citation));
    const warning =
      suggestedBy === null ? '' : unquoted(`[Suggested by ${suggestedBy}, not confirmed]`, 'ToDo') + run(' ');
    const lead = warning + unquoted(speaker, 'Strong') + unquoted(` (${source})`);
    if (paragraphs.length === 0) return paragraph('Normal', lead + run(', as a whole.') + mark);
    const quoted = paragraphs.map((text, at) =>
      paragraph('Quote', run(text) + (at === paragraphs.length - 1 ? mark : '')),
    );
    return paragraph('Speaker', lead + run(':')) + quoted.join('');
  }
}

export function write(report: Report): AsyncGenerator<Uint8Array> {
  const body = new Body();

  async function* document(): AsyncGenerator<string> {
    yield `${opening('document')}<w:body>${paragraph('Title', run(TITLE))}`;
    for (const line of [report.subject, ...report.subtitles]) yield paragraph('Subtitle', unquoted(line));
    yield* contentsOf(report);
    for await (const block of report.blocks) yield* body.markupOf(block);
    // Word needs a paragraph after a closing table.
    yield `<w:p/>${SECTION}</w:body></w:document>`;
  }

  function* footnotes(): Generator<string> {
    yield opening('footnotes') + SEPARATORS;
    for (const [at, citation] of body.citations.entries()) yield footnote(at + 1, citation);
    yield '</w:footnotes>';
  }

  return zipStream([
    ...Object.entries(fixedParts(`${TITLE}: ${report.subject}`)).map(([name, xml]): ZipText => [name, [xml]]),
    ['word/document.xml', document()],
    ['word/footnotes.xml', footnotes()],
  ]);
}
