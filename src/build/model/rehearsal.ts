// Stands in for the engine's parts in a forecast: it reads the stored ones, computes each missing one once, and stores none.

import { keysOfParts } from '../../../graph/parts.ts';
import type { Parts } from '../../../graph/rule.ts';
import { decodeValue } from '../../../graph/values.ts';
import { MODEL } from '../../../rules/names.ts';
import type { Session } from '../session/session.ts';

export class Rehearsal {
  /** Raise it when a part is left for a later build. It rises again whenever such a part is used. */
  postponed = 0;
  readonly #session: Session;
  readonly #isForced: boolean;
  readonly #computed = new Map<string, { readonly value: unknown; readonly isPostponed: boolean }>();

  constructor(session: Session, isForced: boolean) {
    this.#session = session;
    this.#isForced = isForced;
  }

  readonly parts = async <Item, Value>(parts: Parts<Item, Value>): Promise<Value[]> => {
    const values: Value[] = [];
    for (const [at, key] of keysOfParts(this.#session, this.#session.rules.get(MODEL)!, parts).entries())
      values.push(this.#stored(key, parts) ?? (await this.#compute(key, parts.items[at]!, parts)));
    return values;
  };

  #stored<Value>(key: string, parts: Parts<unknown, Value>): Value | undefined {
    const encoded = this.#isForced ? undefined : this.#session.results.peek(key);
    if (encoded === undefined) return undefined;
    const value = decodeValue(encoded) as Value;
    return parts.reusable?.(value) === false ? undefined : value;
  }

  async #compute<Item, Value>(key: string, item: Item, parts: Parts<Item, Value>): Promise<Value> {
    const known = this.#computed.get(key);
    if (known?.isPostponed) this.postponed++;
    if (known) return known.value as Value;
    const before = this.postponed;
    const [value] = await parts.compute([item]);
    this.#computed.set(key, { value, isPostponed: this.postponed > before });
    return value!;
  }
}
