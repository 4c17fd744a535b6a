// The rarer office formats (XLS, PPT, ODS, ODP), and a second try at others, through the anydoc library.

import {
  type Block,
  type Document,
  formatFromBytes,
  formatFromExtension,
  type Inline,
  type List,
  toDocument,
} from '@firecrawl/anydoc';
import { type Budget, type Content, passwordProtected, type Reader, unpaged, Unreadable } from './reader.ts';
import { cellText, paragraphsText, rowText } from './text-flow.ts';
import { isWordless } from './wordless.ts';
import { ZipArchive } from './zip-archive.ts';

function inlineText(inlines: readonly Inline[] = []): string {
  const textOf = ({ kind, text, content }: Inline): string =>
    (kind as string) === 'lineBreak' ? '\n' : (text ?? inlineText(content));
  return inlines.map(textOf).join('');
}

const listParagraphs = (list: List | undefined): string[] =>
  list?.items.flatMap((item) => paragraphsOf(item.blocks)) ?? [];

function paragraphsOf(blocks: readonly Block[] = []): string[] {
  return blocks.flatMap(({ content, text, list, table, blocks: quoted }) => {
    if (table)
      return table.grid.map((row) => rowText(row.map(({ cell }) => cellText(paragraphsOf(cell?.blocks)))));
    return [text ?? inlineText(content), ...listParagraphs(list), ...paragraphsOf(quoted)];
  });
}

async function parse(bytes: Buffer): Promise<Document> {
  try {
    // The library fails to recognize some workbooks that it can read.
    return await toDocument(bytes, formatFromBytes(bytes) ?? formatFromExtension('xls'));
  } catch (error) {
    const { code } = error as { code?: string };
    if (code === 'encrypted') throw passwordProtected();
    if (code !== 'resourceLimit') throw error;
    throw new Unreadable(
      'is too large or complex for its reader; save a copy as CSV or PDF in the same folder',
    );
  }
}

async function read(bytes: Buffer, budget: Budget): Promise<Content> {
  if (bytes.toString('latin1', 0, 2) === 'PK') budget.bytes.spend(new ZipArchive(bytes).unpackedSize);
  const { blocks, notes, assets } = await parse(bytes);
  const text = paragraphsText(paragraphsOf([...blocks, ...notes.flatMap((note) => note.blocks)]));
  const pictures = isWordless(text) ? assets.filter(({ mediaType }) => mediaType.startsWith('image/')) : [];
  const members = pictures.map(({ data }, index) => ({ name: `picture ${index + 1}`, bytes: () => data }));
  return { ...unpaged(text), members };
}

export const reader = { read } satisfies Reader;
