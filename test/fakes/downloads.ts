// The downloads host, with both of its 403s: one for a blocked client, and one for an unknown path.

import type { Files } from '../support/mirror.ts';
import { s3Error } from './bucket.ts';
import { type Answer, type Asked, FakeServer } from './server.ts';

export const BLOCK_PAGE =
  '<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN"><HTML><BODY><H1>403 ERROR</H1>Request blocked.</BODY></HTML>';

export class FakeDownloads extends FakeServer {
  /** Any other User-Agent is blocked. */
  admits = /./;
  readonly #files = new Map<string, string | Uint8Array>();

  put(id: string, files: Files = {}) {
    for (const [name, bytes] of Object.entries(files)) this.#files.set(`/${id}/${name}`, bytes);
  }

  protected answer({ url, headers }: Asked): Answer {
    if (!this.admits.test(headers['user-agent'] ?? '')) {
      return {
        status: 403,
        headers: { 'content-type': 'text/html', server: 'CloudFront' },
        body: BLOCK_PAGE,
      };
    }
    const body = this.#files.get(decodeURIComponent(url.pathname));
    return body === undefined ? s3Error(403, 'AccessDenied') : { body };
  }
}
