// Keeps a watch's setup current as its files are edited.
// While they have an error, the last good setup stays in use.

import type { Layout } from '../../workspace/paths/layout.ts';
import type { WatchOptions } from './contract.ts';
import { errorMessage } from './reporter.ts';
import { Setup, setupFiles } from './setup.ts';
import { WatchedFiles } from './watched-files.ts';

export type Rereading =
  | { readonly kind: 'read'; readonly mayPullMore: boolean }
  | { readonly kind: 'broken'; readonly cause: string }
  /** The error is the same as at the last reading. */
  | { readonly kind: 'still-broken' };

export class LiveSetup {
  /** The config, what it imports, `.env` and lists of targets. */
  readonly files: WatchedFiles;
  readonly inputFiles: WatchedFiles;
  /** The outline and what was learned. Each build reads them itself. */
  readonly topicFiles: WatchedFiles;
  readonly #layout: Layout;
  readonly #options: WatchOptions;
  #current: Setup;
  /** Why the config on disk is not the one in use. */
  #error: string | undefined;

  constructor(first: Setup, options: WatchOptions, onHint: () => void) {
    this.files = new WatchedFiles(onHint);
    this.inputFiles = new WatchedFiles(onHint);
    this.topicFiles = new WatchedFiles(onHint);
    this.#layout = first.context.layout;
    this.#options = options;
    this.#current = first;
  }

  get current(): Setup {
    return this.#current;
  }

  get isBroken(): boolean {
    return this.#error !== undefined;
  }

  async follow(): Promise<void> {
    await this.files.follow(await setupFiles(this.#layout, this.#options));
    await this.inputFiles.follow(this.#current.inputFiles);
    await this.topicFiles.follow([this.#layout.topics, this.#layout.learned]);
  }

  async readAgain(): Promise<Rereading> {
    try {
      await this.files.follow(await setupFiles(this.#layout, this.#options));
      const setup = await Setup.read(this.#layout, this.#options);
      await this.inputFiles.follow(setup.inputFiles);
      const mayPullMore = setup.pullKey !== this.#current.pullKey;
      this.#current = setup;
      this.#error = undefined;
      return { kind: 'read', mayPullMore };
    } catch (error) {
      const [cause = ''] = errorMessage(error).split('\nCorrect it, and run the command again.');
      if (cause === this.#error) return { kind: 'still-broken' };
      this.#error = cause;
      return { kind: 'broken', cause };
    }
  }
}
