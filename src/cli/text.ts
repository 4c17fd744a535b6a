// Makes text safe and tidy for a terminal. The public writes it, so it must never act as a command.

// Control characters, and the marks that reorder what is shown.
const UNSAFE = /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu;

export const printable = (text: string): string =>
  text.replaceAll(/\r\n?|[\f\v]/g, '\n').replaceAll(UNSAFE, '');

export const oneLine = (text: string): string => printable(text).replaceAll(/\s+/g, ' ').trim();

/** JSON.stringify leaves DEL and the C1 controls as they are. */
export const safeJson = (value: unknown, indent?: number): string =>
  JSON.stringify(value, null, indent).replaceAll(
    UNSAFE,
    (mark) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

// Not toLocaleString, whose first call loads locale data.
export const grouped = (count: number): string => String(count).replaceAll(/\B(?=(\d{3})+$)/g, ',');

export const counted = (count: number, noun: string, plural = `${noun}s`): string =>
  `${grouped(count)} ${count === 1 ? noun : plural}`;

export function duration(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 120) return `${Math.round(seconds)} s`;
  return seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

/** Columns of numbers are set to the right. */
export function table(header: readonly string[], rows: readonly (readonly (string | number)[])[]): string[] {
  const cells = [header, ...rows].map((row) =>
    row.map((cell) => (typeof cell === 'number' ? grouped(cell) : oneLine(cell))),
  );
  const widths = header.map((_, column) =>
    cells.reduce((width, row) => Math.max(width, row[column]!.length), 0),
  );
  const pad = (cell: string, column: number): string =>
    typeof rows[0]?.[column] === 'number' ? cell.padStart(widths[column]!) : cell.padEnd(widths[column]!);
  return cells.map((row) => row.map(pad).join('  ').trimEnd());
}
