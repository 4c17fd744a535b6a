// Keeps other users of the machine from editing. They can reach the port, so an edit needs a secret.
//
// The printed address holds an invitation after its `#`, which a browser never sends in a request. The page trades
// the invitation for the key, once: an address that was clicked stays in the browser's command line, for all to see.
// The page keeps the key in the storage of its own origin. A cookie would also go to every other port of the host.

import { randomBytes } from 'node:crypto';
import { timingSafeEqual } from 'hono/utils/buffer';

const newSecret = (): string => randomBytes(24).toString('base64url');

export class Keys {
  readonly #key = newSecret();
  #invitation = newSecret();

  get invitation(): string {
    return this.#invitation;
  }

  /** Returns the key and replaces the invitation, or returns undefined if this is not the current invitation. */
  async accept(invitation: string): Promise<string | undefined> {
    const current = this.#invitation;
    // Another request may have used the invitation during the comparison.
    if (!(await timingSafeEqual(current, invitation)) || current !== this.#invitation) return undefined;
    this.#invitation = newSecret();
    return this.#key;
  }

  opens(key: string): Promise<boolean> {
    return timingSafeEqual(this.#key, key);
  }
}
