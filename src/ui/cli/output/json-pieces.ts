// Yields a result's JSON a piece at a time. As one string, a list of a million rows would be in memory several times over.

import { safeJson } from '../../../safe-text.ts';

const ROWS_PER_PIECE = 2000;
const LIST_END = '\n  ]';

export type WithList<List extends string> = Readonly<Record<List, readonly unknown[]>>;

const isLongList = (value: unknown): value is unknown[] =>
  Array.isArray(value) && value.length > ROWS_PER_PIECE;

const memberText = (name: string, value: unknown): string =>
  safeJson({ [name]: value }, 2).slice('{\n'.length, -'\n}'.length);

const openedList = (name: string, rows: readonly unknown[]): string =>
  memberText(name, rows).slice(0, -LIST_END.length);

export function furtherRows(name: string, rows: readonly unknown[]): string {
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

/** Returns the JSON of a result with `list` as its last member, up to the end of that list's last row. */
export function openedResult<List extends string>(result: WithList<List>, list: List): string {
  const { [list]: rows, ...others } = result;
  return safeJson({ ...others, [list]: rows }, 2).slice(0, -`${LIST_END}\n}`.length);
}

/** Returns the text that ends an opened result. Any `members` come after its list. */
export function resultEnd(members: object = {}): string {
  const further = Object.entries(members).filter(([, value]) => value !== undefined);
  return `${LIST_END}${further.map(([name, value]) => `,\n${memberText(name, value)}`).join('')}\n}\n`;
}
