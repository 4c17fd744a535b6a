// Lays out a report's table in Word. Its first row repeats on each page.

import { grouped } from '../../../figures.ts';
import { type Cell, cellLinks, type Table } from '../model.ts';
import { escaped, linkTo, paragraph, run, TEXT_WIDTH, unquoted } from './markup.ts';

const INDENT = 200;

function runsOf(cell: Cell): string {
  if (typeof cell === 'number') return run(grouped(cell));
  if (typeof cell === 'string') return unquoted(cell);
  return cellLinks(cell)
    .map(({ text, anchor }) => linkTo(anchor, unquoted(text)))
    .join(run('; '));
}

export function* tableOf({ label, columns, rows }: Table): Generator<string> {
  const shares = columns.reduce((sum, { share }) => sum + share, 0);
  const widths = columns.map(({ share }) => Math.floor((TEXT_WIDTH * share) / shares));

  function cellOf(cell: Cell, at: number, style: string): string {
    const indent = typeof cell === 'object' && 'indent' in cell ? cell.indent : undefined;
    const layout = columns[at]!.isFigure
      ? '<w:jc w:val="right"/>'
      : indent
        ? `<w:ind w:left="${INDENT * indent}"/>`
        : '';
    return `<w:tc><w:tcPr><w:tcW w:w="${widths[at]}" w:type="dxa"/></w:tcPr>${paragraph(style, runsOf(cell), layout)}</w:tc>`;
  }
  const rowOf = (cells: readonly Cell[], style: string, properties = ''): string =>
    `<w:tr><w:trPr><w:cantSplit/>${properties}</w:trPr>${cells.map((cell, at) => cellOf(cell, at, style)).join('')}</w:tr>`;

  yield `<w:tbl><w:tblPr><w:tblStyle w:val="ReportTable"/><w:tblW w:w="${TEXT_WIDTH}" w:type="dxa"/><w:tblLayout w:type="fixed"/>`;
  yield `<w:tblCaption w:val="${escaped(label)}"/></w:tblPr><w:tblGrid>${widths.map((width) => `<w:gridCol w:w="${width}"/>`).join('')}</w:tblGrid>`;
  yield rowOf(
    columns.map(({ title }) => title),
    'TableHeading',
    '<w:tblHeader/>',
  );
  for (const row of rows) yield rowOf(row, 'TableText');
  yield '</w:tbl>';
}
