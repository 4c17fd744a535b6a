// The only way that the command line writes: results to stdout, and everything else to stderr.

import { Writable } from 'node:stream';
import { duration, grouped } from '../../../figures.ts';
import { oneLine, printable, safeJson } from '../../../safe-text.ts';
import { furtherRows, jsonPieces, openedResult, resultEnd, type WithList } from './json-pieces.ts';

const LIVE_INTERVAL_MS = 100;
// In a log every line stays, so progress is printed far less often.
const LOG_INTERVAL_MS = 10_000;

const LINES_PER_PIECE = 2000;

const STYLES = { bold: '1', dim: '2', match: '1;33' } as const;

/** A line is cleaned piece by piece, so that only our own escape codes reach the terminal. */
export type Line =
  | string
  | readonly (string | { readonly text: string; readonly style: keyof typeof STYLES })[];

export interface Progress {
  readonly label: string;
  /** What is being counted, in the plural. */
  readonly unit?: string;
  readonly done: number;
  /** Zero when the total is not known yet. */
  readonly total: number;
}

export class Terminal {
  quiet = false;
  readonly #writeResult: Writable['write'];
  readonly #colored: boolean;
  readonly #live = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #phase: { label: string; startedAtMs: number; doneAtStart: number } | undefined;
  #shownAtMs = performance.now();
  #lineIsShown = false;
  /** `printJsonParts` has begun a value, and has not ended it. */
  #jsonIsOpen = false;

  constructor(out: Writable & { readonly isTTY?: boolean } = process.stdout) {
    this.#writeResult = out.write.bind(out);
    this.#colored = out.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  }

  /** Sends whatever else writes to stdout, such as a user's rule that logs, to stderr. */
  reserveStdout(): void {
    process.stdout.write = process.stderr.write.bind(process.stderr);
  }

  async drained(): Promise<void> {
    await new Promise((resolve) => this.#writeResult('', resolve));
    await new Promise((resolve) => process.stderr.write('', resolve));
  }

  #render(line: Line): string {
    if (typeof line === 'string') return printable(line);
    return line
      .map((piece) => {
        if (typeof piece === 'string') return printable(piece);
        return this.#colored
          ? `\u001b[${STYLES[piece.style]}m${printable(piece.text)}\u001b[0m`
          : printable(piece.text);
      })
      .join('');
  }

  *#rendered(lines: readonly Line[]): Generator<string> {
    for (let at = 0; at < lines.length; at += LINES_PER_PIECE)
      yield lines
        .slice(at, at + LINES_PER_PIECE)
        .reduce<string>((text, line) => `${text}${this.#render(line)}\n`, '');
  }

  /**
   * The first piece goes out at once. Later pieces wait for a slow reader, so that they do not pile up in memory.
   * Returns false as soon as a write fails, as it does when the reader has closed the pipe.
   */
  async #writeInTurn(pieces: Iterable<string>): Promise<boolean> {
    this.#clearLine();
    for (const piece of pieces)
      if (await new Promise((resolve) => this.#writeResult(piece, resolve))) return false;
    return true;
  }

  /** Prints a command's result, or a part of it, which may be long. Returns false if no more can be printed. */
  printResult(lines: readonly Line[]): Promise<boolean> {
    return this.#writeInTurn(this.#rendered(lines));
  }

  /** After `printJsonParts` has failed midway, this adds to its value, so that stdout still has one JSON value. */
  printJsonResult(value: object): Promise<boolean> {
    const pieces = this.#jsonIsOpen ? [resultEnd(value)] : jsonPieces(value);
    this.#jsonIsOpen = false;
    return this.#writeInTurn(pieces);
  }

  /** Prints one result whose last member, `list`, comes a part at a time. Only a sole part may have an empty list. */
  async printJsonParts<List extends string>(parts: AsyncIterable<WithList<List>>, list: List): Promise<void> {
    for await (const part of parts) {
      if (part[list].length === 0) {
        await this.printJsonResult(part);
        return;
      }
      const piece = this.#jsonIsOpen ? furtherRows(list, part[list]) : openedResult(part, list);
      this.#jsonIsOpen = true;
      if (!(await this.#writeInTurn([piece]))) return;
    }
    await this.printJsonResult({});
  }

  /** Prints lines for a command that keeps running. */
  print(lines: readonly Line[]): void {
    this.#clearLine();
    for (const piece of this.#rendered(lines)) this.#writeResult(piece);
  }

  printJsonLine(value: object): void {
    this.#clearLine();
    this.#writeResult(`${safeJson(value)}\n`);
  }

  /** Returns a stream for a result that is written as it is made. The caller must keep control characters out of it. */
  results(): Writable {
    return new Writable({ write: (chunk: Buffer, _encoding, done) => this.#writeResult(chunk, done) });
  }

  error(message: string): void {
    this.#clearLine();
    process.stderr.write(`${printable(message)}\n`);
  }

  notice(message: string): void {
    if (!this.quiet) this.error(message);
  }

  progress({ label, unit, done, total }: Progress): void {
    const now = performance.now();
    if (this.#phase?.label !== label) this.#phase = { label, startedAtMs: now, doneAtStart: done };
    if (this.quiet || now - this.#shownAtMs < (this.#live ? LIVE_INTERVAL_MS : LOG_INTERVAL_MS)) return;
    this.#shownAtMs = now;

    const rate = ((done - this.#phase.doneAtStart) * 1000) / (now - this.#phase.startedAtMs);
    const parts = [
      `${label}: ${grouped(done)}${total > 0 ? ` of ${grouped(total)}` : ''}${unit ? ` ${unit}` : ''}`,
    ];
    if (rate > 0) parts.push(`${rate < 10 ? rate.toFixed(1) : grouped(Math.round(rate))}/s`);
    if (rate > 0 && total > done) parts.push(`${duration((total - done) / rate)} left`);
    const text = oneLine(parts.join(', '));
    this.#lineIsShown = this.#live;
    process.stderr.write(
      this.#live ? `\r${text.slice(0, (process.stderr.columns || 80) - 1)}\u001b[K` : `${text}\n`,
    );
  }

  #clearLine(): void {
    if (this.#lineIsShown) process.stderr.write('\r\u001b[K');
    this.#lineIsShown = false;
  }
}
