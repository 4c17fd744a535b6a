// The interface of a source of comments. A source only offers copies of comments: `CommentUpdate` decides
// which copy wins, fetches its files, and keeps the user's changes.

import type { Finding } from '../../finding.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import type { Target } from '../../workspace/targets/target-syntax.ts';
import type { CheckContext } from '../contract/check-context.ts';
import type { Rank } from '../contract/rank.ts';
import type { SettingsReader } from '../contract/settings.ts';
import type { FindDocuments } from '../federal-register/discover.ts';
import type { DocketPull } from '../update/docket-pull.ts';
import type { ObjectStore } from '../update/object-store.ts';
import type { PullContext } from '../update/pull-context.ts';

/** The description of a source. Every build loads it, so heavy code must be imported inside `open`. */
export interface Source<Settings = unknown> {
  /** Stored as `origin.source` in `comment.json`, and as the topic of the source's gaps. Never change it. */
  readonly name: string;
  /** How messages name the source after "from", such as "the mirror". */
  readonly title: string;
  readonly rank: Rank;
  /** Returns plain data, or undefined if the source is off. `watch` pulls again when the data changes. */
  readSettings(reader: SettingsReader): Settings | undefined;
  /** Whether a held docket is worth a pull. An idle build asks this, so it must be cheap and offline. */
  mayHaveChanges(settings: Settings, docket: string): boolean;
  /** Called once in each pull that has work to do, if the source is on. */
  open(settings: Settings, context: PullContext): Promise<SourceClient>;
  /** Tries the source for `doctor`, with as few requests as will do. Throws what a pull would throw. */
  check?(settings: Settings, context: CheckContext): Promise<Finding>;

  /** For a source that reads files which the user names. Its client must have `addFile`. */
  readonly files?: {
    /** The kind of target that names such a file. */
    readonly targetKind: Target['kind'];
    /** The files that every pull reads, whatever its targets. */
    configured(settings: Settings): readonly string[];
  };
  /** For a source that users should be told to turn on. */
  readonly adviceWhenOff?: {
    /** A notice, shown after a pull that went without the source. */
    readonly afterPull: string;
    /** A clause that follows "so", in the error for an id that no other source has. */
    readonly forUnknownId: string;
    /** The remedy that `doctor` gives. */
    readonly inDoctor?: string;
  };
}

/** A source during one pull. */
export interface SourceClient {
  /** Offers each new or changed comment to a `CommentUpdate`. Most sources start with `eachPublishedDocket`. */
  pull(dockets: readonly DocketPull[]): Promise<void>;

  /**
   * For a live source: asks whether the agency has changed no comment since the docket was proven complete.
   * It is called before any source's `pull`, for several dockets at once, and must change nothing.
   */
  readonly isUnchanged?: (docket: DocketPull) => Promise<boolean>;
  /**
   * Finds the docket of a comment or document.
   * `candidates` are the dockets that it may be in, likeliest first.
   */
  readonly locate?: (id: string, candidates: readonly string[]) => Promise<SelectedDocket | undefined>;
  /** Adds a file to those that `pull` will read. Returns the ids of the dockets in the file. */
  readonly addFile?: (path: string) => Promise<readonly string[]>;
  /** Finds a notice's docket when the Federal Register does not name it. */
  readonly findDocuments?: FindDocuments;
  /** For a source that keeps its own copies of attachments. Only one source in the list may have a store. */
  readonly store?: ObjectStore;
}

export interface OpenSource {
  readonly source: Source;
  readonly client: SourceClient;
}
