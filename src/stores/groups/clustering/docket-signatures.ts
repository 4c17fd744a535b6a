// Reads all the signatures of a docket into a few packed arrays.

import { SKETCH_BYTES } from '../../../../rules/groups/sketch.ts';
import type { Connection } from '../../base/connection.ts';
import { SketchTable } from './sketch-table.ts';

// A page's text must stay small enough for V8 to free it with the young objects.
const ROWS_PER_READ = 256;

export interface Sketched {
  readonly phrases: number;
  readonly sketch: Uint8Array;
}

/** A docket's signatures, in the order in which they were stored. */
export interface DocketSignatures {
  readonly table: SketchTable;
  readonly rowIds: Float64Array;
}

// A page comes as a few long values, since making an object of each row would take most of the time.
// The sketches come as text, because discarded buffers pile up outside the heap.
const PAGE = `
  SELECT json_group_array(id) AS ids, json_group_array(ifnull(phrases, 0)) AS phrases,
    hex(CAST(group_concat(ifnull(sketch, zeroblob(${SKETCH_BYTES})), '') AS BLOB)) AS sketches
  FROM (SELECT id, phrases, sketch FROM signatures INDEXED BY signatures_by_docket
    WHERE docket = ? AND id > ? ORDER BY id LIMIT ${ROWS_PER_READ})`;

/** `others` are put at the end of the table. */
export function readSignatures(
  db: Connection,
  docket: string,
  others: readonly Sketched[] = [],
): DocketSignatures {
  const count = db.value<number>('SELECT count(*) FROM signatures WHERE docket = ?', docket)!;
  const table = new SketchTable(count + others.length);
  const rowIds = new Float64Array(count);
  for (let at = 0; at < count; at += ROWS_PER_READ) {
    const page = db.row<{ ids: string; phrases: string; sketches: string }>(
      PAGE,
      docket,
      rowIds[at - 1] ?? 0,
    )!;
    rowIds.set(JSON.parse(page.ids) as number[], at);
    table.put(at, JSON.parse(page.phrases) as number[], page.sketches);
  }
  others.forEach(({ phrases, sketch }, at) =>
    table.put(count + at, [phrases], Buffer.from(sketch).toString('hex')),
  );
  return { table, rowIds };
}
