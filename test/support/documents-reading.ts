// Reads bytes in the test's own process, as a task process would.

import type { ExtractSettings } from '../../rules/extract.ts';
import type { Extraction } from '../../rules/extraction.ts';
import { DEFAULT_LIMITS } from '../../rules/limits.ts';
import { readFile } from '../../rules/readers/read-file.ts';

export const SETTINGS: ExtractSettings = { ...DEFAULT_LIMITS, pdf: 'pdfium' };

export const read = (
  bytes: Uint8Array | string,
  settings: Partial<ExtractSettings> = {},
): Promise<Extraction> => readFile(Buffer.from(bytes), 'digest', { ...SETTINGS, ...settings });

export const wholeText = ({ pages }: Extraction): string => pages.map(({ text }) => text).join('\n');

/** Throws unless the file was read in full, and as the given format. */
export async function textOf(format: string, bytes: Uint8Array | string): Promise<string> {
  const extraction = await read(bytes);
  const outcome = `${extraction.format} ${extraction.status}`;
  if (outcome !== `${format} ok`) throw new Error(`${outcome}: ${extraction.reason}`);
  return wholeText(extraction);
}
