// Checks that a list of rules forms a valid graph, and sorts the rules into running order.

import { suggestion } from './nearest.ts';
import { type Ingredient, VERSION_SETTING } from './records.ts';
import { hasStandIn, type Level, type Rule } from './rule.ts';
import { describeSetting } from './values.ts';

/** The source inputs and stores that the application offers to rules. */
export interface Schema {
  /** The application's word for each level, for use in messages. */
  readonly nouns: Readonly<Record<Level, string>>;
  readonly sources: ReadonlyMap<string, Level>;
  readonly stores: readonly string[];
}

export class BadRules extends Error {
  readonly remedy: string;

  constructor(cause: string, remedy: string) {
    super(cause);
    this.remedy = remedy;
  }
}

function byName(rules: readonly Rule[], schema: Schema): Map<string, Rule> {
  const named = new Map<string, Rule>();
  for (const rule of rules) {
    if (named.has(rule.name))
      throw new BadRules(`Two rules are named "${rule.name}".`, 'Rename one of them.');
    if (schema.sources.has(rule.name)) {
      throw new BadRules(`The rule "${rule.name}" has the name of a source input.`, 'Rename the rule.');
    }
    named.set(rule.name, rule);
  }
  return named;
}

function checkInputs(rule: Rule, named: ReadonlyMap<string, Rule>, { sources, nouns }: Schema): void {
  for (const input of rule.inputs) {
    if (!named.has(input) && !sources.has(input)) {
      const known = [...sources.keys(), ...named.keys()].filter((name) => name !== rule.name);
      throw new BadRules(
        `The rule "${rule.name}" has an unknown input "${input}".`,
        suggestion(input, known),
      );
    }
    if (rule.level !== 'root' && named.get(input)?.level === 'root') {
      throw new BadRules(
        `The rule "${rule.name}" runs on each ${nouns[rule.level]}, but its input "${input}" runs after them all.`,
        `Make "${rule.name}" run on each ${nouns.root}, or drop that input.`,
      );
    }
  }
  if (rule.standIn && (rule.deferred || !rule.costly)) {
    throw new BadRules(
      `The rule "${rule.name}" has a standIn, which only a costly rule that is not deferred can use.`,
      'Give it "costly: true" and no "deferred", or remove its standIn.',
    );
  }
  if (rule.deferred && named.get(rule.inputs[0] ?? '')?.level !== rule.level) {
    throw new BadRules(
      `The deferred rule "${rule.name}" has nothing to stand in for it until it runs.`,
      `Make its first input a rule that runs on each ${nouns[rule.level]}.`,
    );
  }
}

/**
 * Returns whether two output names can be the same file. A `<word>` in a name stands for any leaf. Case is ignored,
 * because most desktop file systems ignore it.
 */
function overlap(a: string, b: string): boolean {
  const covers = (pattern: string, name: string): boolean => {
    const [start = '', end] = pattern.toLowerCase().split(/<\w+>/);
    if (end === undefined) return start === name.toLowerCase();
    const sameDepth = pattern.split('/').length === name.split('/').length;
    return sameDepth && name.toLowerCase().startsWith(start) && name.toLowerCase().endsWith(end);
  };
  return covers(a, b) || covers(b, a);
}

function checkOutputs(rules: readonly Rule[], { stores, nouns }: Schema): void {
  const claims: { claim: string; owner: Rule }[] = [];
  for (const rule of rules) {
    if (rule.store !== undefined && (rule.level !== 'branch' || !stores.includes(rule.store))) {
      throw new BadRules(
        `The rule "${rule.name}" cannot use the store "${rule.store}".`,
        `The stores are ${stores.join(', ')}, each for a rule that runs on each ${nouns.branch}.`,
      );
    }
    for (const claim of [
      ...(rule.outputs?.names ?? []),
      ...(rule.store ? [`the ${rule.store} store`] : []),
    ]) {
      const sharesFolder = ({ level }: Rule): boolean => (level === 'root') === (rule.level === 'root');
      const conflict = claims.find(
        (other) => other.owner !== rule && sharesFolder(other.owner) && overlap(claim, other.claim),
      );
      if (conflict) {
        throw new BadRules(
          `The rules "${conflict.owner.name}" and "${rule.name}" both write ${claim}.`,
          'Give one of them another output.',
        );
      }
      claims.push({ claim, owner: rule });
    }
  }
}

function inRunningOrder(named: ReadonlyMap<string, Rule>): Rule[] {
  const ordered = new Set<Rule>();
  const visit = (name: string, path: readonly string[]): void => {
    const rule = named.get(name);
    if (!rule || ordered.has(rule)) return;
    if (path.includes(name)) {
      const cycle = [...path.slice(path.indexOf(name)), name].join(' -> ');
      throw new BadRules(`The rules form a cycle: ${cycle}.`, 'Remove one of these inputs.');
    }
    for (const input of rule.inputs) visit(input, [...path, name]);
    ordered.add(rule);
  };
  for (const name of named.keys()) visit(name, []);
  return [...ordered];
}

function settingsOf(rule: Rule, hash: (text: string) => string): Ingredient[] {
  const { params, limits, code, outputs, store } = rule;
  const hashed = Object.entries({ params, limits, code, output: outputs?.names ?? store });
  return [
    [VERSION_SETTING, '', String(rule.version)],
    ...hashed.flatMap(([name, setting]): Ingredient[] =>
      setting === undefined ? [] : [[` ${name}`, '', hash(describeSetting(setting))]],
    ),
  ];
}

export class RuleSet {
  /** Each rule comes after its inputs. */
  readonly ordered: readonly Rule[];
  readonly schema: Schema;
  readonly #named: ReadonlyMap<string, Rule>;
  readonly #settings: ReadonlyMap<Rule, readonly Ingredient[]>;
  readonly #usedAsInput: ReadonlySet<string>;
  readonly #hash: (text: string) => string;

  constructor(rules: readonly Rule[], schema: Schema, hash: (text: string) => string) {
    this.schema = schema;
    this.#hash = hash;
    this.#named = byName(rules, schema);
    for (const rule of rules) checkInputs(rule, this.#named, schema);
    checkOutputs(rules, schema);
    this.ordered = inRunningOrder(this.#named);
    this.#settings = new Map(rules.map((rule) => [rule, settingsOf(rule, hash)]));
    this.#usedAsInput = new Set(rules.flatMap((rule) => rule.inputs));
  }

  get names(): string[] {
    return this.ordered.map((rule) => rule.name);
  }

  get(name: string): Rule | undefined {
    return this.#named.get(name);
  }

  /** Returns the level of a rule or of a source input. */
  levelOf(name: string): Level {
    return this.#named.get(name)?.level ?? this.schema.sources.get(name)!;
  }

  /** Returns the ingredients that every step of the rule shares. */
  settings(rule: Rule): readonly Ingredient[] {
    return this.#settings.get(rule)!;
  }

  isInput(name: string): boolean {
    return this.#usedAsInput.has(name);
  }

  /** Returns whether the log keeps the rule's values. A value that only a store needs is already in that store. */
  keepsValue(rule: Rule): boolean {
    return rule.store === undefined || this.isInput(rule.name);
  }

  /** Returns the named rules and every rule that depends on them, directly or indirectly. */
  withDependents(names: readonly string[]): string[] {
    const reached = new Set(names);
    for (const rule of this.ordered)
      if (rule.inputs.some((input) => reached.has(input))) reached.add(rule.name);
    return [...reached];
  }

  /** Returns a hash of the rule's level, inputs and settings, which changes whenever the rule does. */
  keyOf(rule: Rule): string {
    return this.#hash(JSON.stringify([rule.level, rule.inputs, this.settings(rule)]));
  }

  /** Returns the named rules and every rule that they depend on, directly or indirectly, in running order. */
  withInputs(names: readonly string[]): Rule[] {
    const needed = new Set(names);
    for (const rule of this.ordered.toReversed()) {
      if (needed.has(rule.name)) for (const input of rule.inputs) needed.add(input);
    }
    return this.ordered.filter((rule) => needed.has(rule.name));
  }

  /** Returns the named rules and the rules that must run before them. A rule with a stand-in does not have to. */
  withPrerequisites(names: readonly string[]): Set<string> {
    const mustRun = (rule: Rule): boolean => names.includes(rule.name) || !hasStandIn(rule);
    return new Set(
      this.withInputs(names)
        .filter(mustRun)
        .map((rule) => rule.name),
    );
  }
}
