// Yields a result's JSON a piece at a time. As one string, a list of a million rows would be in memory several times over.

import { safeJson } from '../../../safe-text.ts';

const ROWS_PER_PIECE = 2000;
const LIST_END = '\n  ]';

const isLongList = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.length > ROWS_PER_PIECE;

const memberText = (name: string, value: unknown): string =>
  safeJson({ [name]: value }, 2).slice('{\n'.length, -'\n}'.length);

const openedList = (name: string, rows: readonly unknown[]): string =>
  memberText(name, rows).slice(0, -LIST_END.length);

function furtherRows(name: string, rows: readonly unknown[]): string {
  const opened = openedList(name, rows);
  return `,${opened.slice(opened.indexOf('\n'))}`;
}

/** The pieces add up to `safeJson(result, 2)` and a newline. Only top-level lists are split. */
export function* jsonPieces(result: object): Generator<string> {
  const members = Object.entries(result).filter(([, value]) => value !== undefined);
  if (!members.some(([, value]) => isLongList(value))) return yield `${safeJson(result, 2)}\n`;
  for (const [position, [name, value]] of members.entries()) {
    yield position === 0 ? '{\n' : ',\n';
    if (!isLongList(value)) {
      yield memberText(name, value);
      continue;
    }
    for (let at = 0; at < value.length; at += ROWS_PER_PIECE) {
      yield (at === 0 ? openedList : furtherRows)(name, value.slice(at, at + ROWS_PER_PIECE));
    }
    yield LIST_END;
  }
  yield '\n}\n';
}

/**
 * The pieces add up to the JSON of one result that has the lists of all the parts, as its last member.
 * Only a sole part may have an empty list.
 */
export async function* joinedJsonPieces<List extends string>(
  parts: AsyncIterable<Readonly<Record<List, readonly unknown[]>>>,
  list: List,
): AsyncGenerator<string> {
  const end = `${LIST_END}\n}`;
  let isFirst = true;
  for await (const part of parts) {
    if (part[list].length === 0) return yield* jsonPieces(part);
    const { [list]: rows, ...others } = part;
    yield isFirst ? safeJson({ ...others, [list]: rows }, 2).slice(0, -end.length) : furtherRows(list, rows);
    isFirst = false;
  }
  yield `${end}\n`;
}
