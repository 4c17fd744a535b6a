// Parquet, with real dates and lists, and nothing cut or changed.

import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { type Column, type Table, valueIn } from '../table/table.ts';

// A row group is held in memory several times over while it is encoded.
const GROUP_CHARACTERS = 2_000_000;
const GROUP_ROWS = 5000;
const DAY_MS = 86_400_000;

const text = (name: string): SchemaElement => ({
  name,
  type: 'BYTE_ARRAY',
  converted_type: 'UTF8',
  repetition_type: 'OPTIONAL',
});

const listOf = (name: string, ...element: SchemaElement[]): SchemaElement[] => [
  { name, converted_type: 'LIST', repetition_type: 'OPTIONAL', num_children: 1 },
  { name: 'list', repetition_type: 'REPEATED', num_children: 1 },
  ...element,
];

function schemaOf({ name, type }: Column): SchemaElement[] {
  switch (type) {
    case 'text':
      return [text(name)];
    case 'day':
      return [{ name, type: 'INT32', converted_type: 'DATE', repetition_type: 'OPTIONAL' }];
    case 'count':
      return [{ name, type: 'INT32', repetition_type: 'OPTIONAL' }];
    case 'number':
      return [{ name, type: 'DOUBLE', repetition_type: 'OPTIONAL' }];
    case 'flag':
      return [{ name, type: 'BOOLEAN', repetition_type: 'OPTIONAL' }];
    case 'list':
      return listOf(name, text('element'));
    case 'attachments':
      return listOf(
        name,
        { name: 'element', repetition_type: 'OPTIONAL', num_children: 2 },
        text('file'),
        text('status'),
      );
    case 'notes':
      return listOf(
        name,
        { name: 'element', repetition_type: 'OPTIONAL', num_children: 3 },
        text('by'),
        text('at'),
        text('text'),
      );
    default:
      return type satisfies never;
  }
}

function valueOf(row: object, column: Column): unknown {
  const value = valueIn(row, column);
  return column.type === 'day' && typeof value === 'string' ? Date.parse(value) / DAY_MS : value;
}

export async function* write({ columns, rows: remaining }: Table): AsyncGenerator<Uint8Array> {
  const bytes = new ByteWriter();
  const schema = [{ name: 'comment', num_children: columns.length }, ...columns.flatMap(schemaOf)];
  const file = new ParquetWriter({ writer: bytes, schema, createdBy: 'docket-pipeline' });
  let rows: object[] = [];
  let characters = 0;

  function takeBytes(): Uint8Array {
    const taken = bytes.getBytes().slice();
    bytes.index = 0;
    return taken;
  }

  async function writeGroup(): Promise<void> {
    const columnData = columns.map((column) => ({
      name: column.name,
      data: rows.map((row) => valueOf(row, column)),
      // The minimum and maximum would be slices of whole texts, and keep them in memory until the footer is
      // written.
      statistics: column.name !== 'text',
    }));
    await file.write({ columnData, rowGroupSize: GROUP_ROWS });
    [rows, characters] = [[], 0];
  }

  for await (const { row } of remaining) {
    rows.push(row);
    for (const value of Object.values(row)) if (typeof value === 'string') characters += value.length;
    if (rows.length < GROUP_ROWS && characters < GROUP_CHARACTERS) continue;
    await writeGroup();
    yield takeBytes();
  }
  await writeGroup();
  await file.finish();
  yield takeBytes();
}
