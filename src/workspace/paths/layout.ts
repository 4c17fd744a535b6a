// Where everything lives in a workspace.

import { join, resolve } from 'node:path';

export const COMMENT_FILE = 'comment.json';
export const DOCKET_FILE = 'docket.json';
export const SUPPLIED_IDS_FILE = 'supplied.txt';
export const SEAL_FILE = 'seal.json';
export const MANIFEST_FILE = 'manifest.json';
export const LOCK_FILE = 'pipeline.lock';
export const TOPICS_FILE = 'topics.yaml';
export const OUT_FOLDER = 'out';

export class Layout {
  readonly root: string;
  readonly topics: string;
  readonly data: string;
  readonly comments: string;
  readonly rules: string;
  readonly withdrawn: string;
  readonly learned: string;
  readonly cache: string;
  readonly buildCache: string;
  readonly bib: string;
  readonly index: string;

  constructor(root: string) {
    this.root = resolve(root);
    this.topics = join(this.root, TOPICS_FILE);
    this.data = join(this.root, 'data');
    this.comments = join(this.data, 'comments');
    this.rules = join(this.data, 'rules');
    this.withdrawn = join(this.data, 'withdrawn');
    this.learned = join(this.data, 'learned.json');
    this.cache = join(this.data, 'cache');
    this.buildCache = join(this.cache, 'build.sqlite');
    this.bib = join(this.data, 'bib.sqlite');
    this.index = join(this.data, 'index.sqlite');
  }

  docketFolder(docket: string): string {
    return join(this.comments, docket);
  }

  commentFolder(docket: string, comment: string): string {
    return join(this.comments, docket, comment);
  }
}
