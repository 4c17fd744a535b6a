// Turns a node's record into the text that the log stores, and back. What records have in common is stored once.

import { FIRST_RUN, type Ingredient, isSetting, type NodeRecord, type StepRecord } from '../graph/records.ts';
import { DamagedDatabase } from './damage.ts';
import type { CacheDatabase } from './database.ts';

/** What a rule's steps share across nodes. It holds nothing of any one node, so it is never erased. */
type Form = readonly [rule: string, outcome: StepRecord['outcome'], settings: readonly Ingredient[]];

/** The fields that every packed step has, in its form or by itself. */
type FixedField = 'rule' | 'outcome' | 'ingredients' | 'leaf' | 'key' | 'digest' | 'ranAtMs';

type PackedStep = readonly [
  form: number,
  leaf: string,
  key: string,
  digest: string,
  inputs: readonly number[],
  ranAtMs: number,
  unusual: Partial<StepRecord>,
];

/** Several steps take the same input, so `sources` and each step's `inputs` are places in one list. */
type PackedRecord = readonly [
  inputs: readonly Ingredient[],
  sources: readonly number[],
  steps: readonly PackedStep[],
  rest: Omit<NodeRecord, 'sources' | 'steps'>,
];

export class RecordCodec {
  readonly #database: CacheDatabase;
  readonly #forms = new Map<number, Form>();
  readonly #ids = new Map<string, number>();

  constructor(database: CacheDatabase) {
    this.#database = database;
  }

  /** May write to the open transaction. */
  encode({ sources, steps, ...rest }: NodeRecord): string {
    const inputs: Ingredient[] = [];
    const places = new Map<string, number>();
    const placeOf = (input: Ingredient): number => {
      const id = `${input[0]}\0${input[1]}\0${input[2]}`;
      if (!places.has(id)) places.set(id, inputs.push(input) - 1);
      return places.get(id)!;
    };
    const packStep = (step: StepRecord): PackedStep => {
      const { rule, outcome, ingredients, reason, ranAtMs, changedAtMs, outputs, parts, brief } = step;
      const settings = ingredients.findLastIndex(([name]) => isSetting(name)) + 1;
      const form = this.#idOf([rule, outcome, ingredients.slice(0, settings)]);
      const unusual = {
        reason: reason === FIRST_RUN ? undefined : reason,
        changedAtMs: changedAtMs === ranAtMs ? undefined : changedAtMs,
        outputs,
        parts,
        brief,
      } satisfies Record<Exclude<keyof StepRecord, FixedField>, unknown>;
      return [
        form,
        step.leaf,
        step.key,
        step.digest,
        ingredients.slice(settings).map(placeOf),
        ranAtMs,
        unusual,
      ];
    };
    return JSON.stringify([inputs, sources.map(placeOf), steps.map(packStep), rest] satisfies PackedRecord);
  }

  /** Up to version 2 of the cache, a record was stored as plain JSON. It stays so until the record changes. */
  decode(text: string): NodeRecord {
    const stored = this.#database.parse<PackedRecord | NodeRecord>(text);
    if ('steps' in stored) return stored;
    const [inputs, sources, steps, rest] = stored;
    const inputAt = (place: number): Ingredient => inputs[place] ?? this.#throwDamage();
    const unpackStep = ([form, leaf, key, digest, places, ranAtMs, unusual]: PackedStep): StepRecord => {
      const [rule, outcome, settings] = this.#formOf(form);
      const ingredients = [...settings, ...places.map(inputAt)];
      const changedAtMs = ranAtMs;
      return {
        rule,
        leaf,
        key,
        ingredients,
        digest,
        outcome,
        reason: FIRST_RUN,
        ranAtMs,
        changedAtMs,
        ...unusual,
      };
    };
    return { sources: sources.map(inputAt), steps: steps.map(unpackStep), ...rest };
  }

  /** Call this after a rollback, which may have undone the newest forms. */
  forgetForms(): void {
    this.#forms.clear();
    this.#ids.clear();
  }

  #idOf(form: Form): number {
    const text = JSON.stringify(form);
    let id = this.#ids.get(text);
    if (id === undefined) {
      this.#database.run('INSERT OR IGNORE INTO step_forms (form) VALUES (?)', text);
      id = this.#database.get<{ id: number }>('SELECT id FROM step_forms WHERE form = ?', text)!.id;
      this.#ids.set(text, id);
    }
    return id;
  }

  #formOf(id: number): Form {
    let form = this.#forms.get(id);
    if (!form) {
      const row = this.#database.get<{ form: string }>('SELECT form FROM step_forms WHERE id = ?', id);
      this.#forms.set(id, (form = this.#database.parse<Form>(row?.form ?? this.#throwDamage())));
    }
    return form;
  }

  #throwDamage(): never {
    throw new DamagedDatabase(this.#database.sqlite.name);
  }
}
