// Keeps one `tesseract` program running for many pictures, since it takes a tenth of a page's time to load its model.

import { type ChildProcess, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, ftruncateSync, openSync, unlinkSync, writeSync } from 'node:fs';
import type { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Picture } from '../readers/picture.ts';
import { tiffFile } from './tiff-file.ts';

// Tesseract does not mark the end of a picture's table. So a blank picture is sent after each real one, and the
// blank picture's first row shows that the real table is complete.
const BLANK: Picture = { width: 1, height: 1, pixels: Uint8Array.of(255) };
const PICTURE_ROW = /^1\t.*\n/gm;
// The program is given the two files as these descriptors.
const BOTH_PICTURES = '/dev/fd/3\n/dev/fd/4\n';

/** Opens a file that has no name, so that no page is left on the disk if this process is killed. */
function namelessFile(): number {
  const path = join(tmpdir(), `pipeline-ocr-${randomUUID()}`);
  const descriptor = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return descriptor;
}

function overwrite(descriptor: number, picture: Picture): void {
  const bytes = tiffFile(picture);
  ftruncateSync(descriptor, bytes.length);
  if (writeSync(descriptor, bytes, 0, bytes.length, 0) < bytes.length) throw new Error('the disk is full');
}

/** Needs `/dev/fd`, and Tesseract 5, which does not hold back its output. The program ends when this process does. */
export class TesseractProcess {
  readonly #pictureFile = namelessFile();
  readonly #program: ChildProcess;
  readonly #output: Socket;
  #hasEnded = false;
  #fail: (() => void) | undefined;
  #lastTable = Promise.resolve('');

  constructor(args: readonly string[]) {
    const blankFile = namelessFile();
    overwrite(blankFile, BLANK);
    this.#program = spawn('tesseract', [...args, '-c', 'stream_filelist=1'], {
      stdio: ['pipe', 'pipe', 'ignore', this.#pictureFile, blankFile],
    });
    closeSync(blankFile);
    const onEnd = (): void => {
      this.#hasEnded = true;
      this.#fail?.();
    };
    this.#program.on('error', onEnd).on('close', onEnd);
    this.#output = this.#program.stdout!.setEncoding('utf8') as Socket;
    this.#program.stdin!.on('error', () => {});
  }

  /** Returns the table of words. After one failure, every later call fails too. */
  recognize(picture: Picture): Promise<string> {
    return (this.#lastTable = this.#lastTable.then(() => this.#read(picture)));
  }

  async #read(picture: Picture): Promise<string> {
    for (const handle of [this.#program, this.#output]) handle.ref();
    try {
      overwrite(this.#pictureFile, picture);
      this.#program.stdin!.write(BOTH_PICTURES);
      return await this.#nextTable();
    } catch (error) {
      this.#program.kill();
      closeSync(this.#pictureFile);
      throw error;
    } finally {
      for (const handle of [this.#program, this.#output]) handle.unref();
    }
  }

  #nextTable(): Promise<string> {
    return new Promise((resolve, reject) => {
      let table = '';
      this.#fail = () => reject(new Error('tesseract ended'));
      if (this.#hasEnded) this.#fail();
      this.#output.removeAllListeners('data').on('data', (text: string) => {
        table += text;
        const [, blank] = table.matchAll(PICTURE_ROW);
        if (blank) resolve(table.slice(0, blank.index));
      });
    });
  }
}
