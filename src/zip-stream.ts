// Streams a ZIP file whose entries are text, and recognizes a file that was written this way.

import { once } from 'node:events';
import { type PassThrough, Readable } from 'node:stream';
import { ZipFile } from 'yazl';

export type ZipText = readonly [name: string, texts: AsyncIterable<string> | Iterable<string>];

// The date is fixed, and stored without a time zone, so that the same comments give the same bytes.
const ENTRY_OPTIONS = { mtime: new Date(2000, 0, 1), forceDosTimestamp: true, compressionLevel: 3 };

// Each piece is a separate job for the compressor's thread, so single rows would be slow.
const PIECE_CHARACTERS = 2 ** 18;

/** Where a ZIP file stores its first entry's time and date, and their value for the start of 2000. */
const DATE_BYTES = { start: 10, end: 14, hex: '00002128' };

/** Whether the file that starts with `head` is untouched. A program that saves it again changes its entries' dates. */
export const isAsWritten = (head: Buffer): boolean =>
  head.toString('hex', DATE_BYTES.start, DATE_BYTES.end) === DATE_BYTES.hex;

async function* inPieces(texts: ZipText[1]): AsyncGenerator<Buffer> {
  let piece = '';
  for await (const text of texts) {
    piece += text;
    if (piece.length < PIECE_CHARACTERS) continue;
    yield Buffer.from(piece);
    piece = '';
  }
  yield Buffer.from(piece);
}

/** Asks for each entry only after the one before it has ended, so an entry may depend on those before it. */
export async function* zipStream(entries: Iterable<ZipText>): AsyncGenerator<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as PassThrough;
  let input: Readable | undefined;

  async function addEntries(): Promise<void> {
    for (const [name, texts] of entries) {
      input = Readable.from(inPieces(texts), { objectMode: false });
      zip.addReadStream(input, name, ENTRY_OPTIONS);
      await once(input, 'end');
    }
    zip.end();
  }

  // yazl does not pass on an input's error, so the output would otherwise wait forever.
  const fail = (error: Error): void => void output.destroy(error);
  zip.on('error', fail);
  addEntries().catch(fail);
  try {
    yield* output;
  } finally {
    input?.destroy();
  }
}
