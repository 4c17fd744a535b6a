// The tools that read a comment or a document, page by page.

import { z } from 'zod';
import type { IndexedAttachment, Passage } from '../../../../rules/index.ts';
import { usageError } from '../../../errors.ts';
import { citationOf } from '../../../query/search/hits/citation.ts';
import { citeDocument } from '../../../query/search/hits/document-citation.ts';
import { commentId, paging } from '../calls/parameters.ts';
import { bounded, pageOf } from '../calls/results.ts';
import { defineTool } from '../calls/tool.ts';

/** A longer page is given in parts, which end with a line or else with a word. A part is never cut to fit a result. */
const PART = /[^]{1,5000}$|[^]{2500,5000}\n|[^]{2500,5000}\s|[^]{1,5000}/gu;

const PLACE = {
  file: z.string().optional().describe('start at this attachment'),
  page: z
    .int()
    .min(1)
    .optional()
    .describe('start at this page, of `file` or else of the first file that has it'),
};

interface Text {
  readonly passages: readonly Passage[];
  readonly attachments: readonly IndexedAttachment[];
}

interface Start {
  readonly file?: string;
  readonly page?: number;
  readonly offset: number;
  readonly limit: number;
}

/** `offset` counts from the start of the text, so it takes the place of `file` and `page` in a call for the next pages. */
function pagesOf(
  { passages, attachments }: Text,
  start: Start,
  cite: (passage: Passage, attachment: IndexedAttachment | undefined) => string,
): object {
  const pages = passages.flatMap((passage) => {
    const { page, member, ocr } = passage;
    const attachment = attachments[passage.attachment ?? -1];
    const place = { file: attachment?.file ?? null, member: member ?? undefined, page, ocr };
    const citation = cite(passage, attachment);
    const parts = passage.text.match(PART) ?? [];
    return parts.map((text, at) => ({
      ...place,
      ...(parts.length > 1 && { part: `${at + 1} of ${parts.length}` }),
      citation,
      text,
    }));
  });
  const { file, page, limit } = start;
  if (start.offset > 0 || (file === undefined && page === undefined)) return pageOf('pages', pages, start);
  const offset = pages.findIndex((one) => one.file === (file ?? one.file) && one.page === (page ?? one.page));
  if (offset >= 0) return pageOf('pages', pages, { offset, limit });
  throw usageError(
    `No text is held for ${[file !== undefined && JSON.stringify(file), page && `page ${page}`].filter(Boolean).join(', ')}.`,
    'It may not exist, be blank, or be unread. Leave out `file` and `page` to see the attachments and their gaps.',
  );
}

export const readCommentTool = defineTool({
  name: 'read_comment',
  description:
    "Reads one comment: who sent it, what was typed, and then each attachment page by page, each page with its citation. `gaps` lists what could not be read. In the text, ~~this~~ is wording that the writer struck out, and [^3] is a note's mark.",
  parameters: { id: commentId, ...PLACE, ...paging('pages', 5) },
  async run(workspace, input) {
    const { docket, id } = await workspace.locate(input.id);
    const comment = await workspace.readComment(docket, id);
    if (comment.withdrawn) return bounded(comment);
    const { passages: _passages, attachments, correctedSubmitter, note: _note, ...about } = comment;
    const submitter = correctedSubmitter ?? comment.submitter;
    return {
      ...bounded({
        ...about,
        submitter,
        attachments: attachments.map(({ file, title, status }) => ({ file, title, status })),
        gaps: attachments.flatMap(({ gap }) => gap ?? []),
      }),
      ...pagesOf(comment, input, ({ page, member }, attachment) =>
        citationOf({
          ...comment,
          submitter,
          file: attachment?.file ?? null,
          attachmentNumber: attachment?.number ?? null,
          attachmentTitle: attachment?.title ?? null,
          member,
          page,
          paragraph: null,
        }),
      ),
    };
  },
});

export const readDocumentTool = defineTool({
  name: 'read_document',
  description:
    "Reads an agency's notice paragraph by paragraph, or a document of the user's corpus page by page. Find it with `search`, under the `collection` rules or corpus.",
  parameters: {
    tree: z.string().describe("the search hit's `tree`"),
    branch: z.string().describe("the search hit's `branch`"),
    ...PLACE,
    ...paging('pages or paragraphs', 20),
  },
  async run(workspace, input) {
    const document = await workspace.readDocument(input.tree, input.branch);
    const { id, docket, title, url, posted, attachments } = document;
    return {
      ...bounded({
        id,
        docket,
        title,
        url,
        posted,
        gaps: attachments.filter(({ status }) => status !== 'ok'),
      }),
      ...pagesOf(document, input, (passage, attachment) => {
        const { member, page } = passage;
        const place = { ...document, file: attachment?.file ?? null, member, page, paragraph: null, passage };
        return citeDocument(document, place).citation;
      }),
    };
  },
});
