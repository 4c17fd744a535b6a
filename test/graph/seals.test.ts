import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { freeze, heldBack } from '../../graph/seals.ts';
import { Shelf, toy, ToyWorld, TREE, writesTo } from './toy-world.ts';

const peel = toy('peel', 'leaf', ['text'], ({ text }) => text);
const mix = toy('mix', 'branch', ['peel'], (inputs) => String(inputs.peel), writesTo('mix.txt'));
const stock = toy('stock', 'branch', ['mix'], (inputs) => inputs.mix, { store: 'shelf' });
const louderMix = {
  ...mix,
  version: 2,
  run: (inputs: Record<string, unknown>) => String(inputs.peel).toUpperCase(),
};
const taste = toy('taste', 'branch', ['mix'], (inputs) => inputs.mix, writesTo('taste.txt'));

async function sealedWorld(rules = [peel, mix, stock], skip: string[] = []) {
  const world = new ToyWorld(rules, { a: { label: '', fruit: { apple: 'sweet' } } });
  await world.build({ skip });
  world.seal = 'first';
  await freeze(world.engine(), TREE, world.seal, undefined);
  return world;
}

const heldNames = (world: ToyWorld) => heldBack(world.engine(), TREE).map(({ name }) => name);

async function assertUntouched(world: ToyWorld) {
  assert.equal([await world.build(), await world.plan(), world.opened], [[], [], []]);
}

test('a sealed tree is not even opened, whatever happens inside it', async () => {
  const world = await sealedWorld();
  world.baskets.a!.fruit!.apple = 'bruised';
  world.files.clear();
  await assertUntouched(world);
});

test('a changed rule is held back until it is forced, and then its change reaches everything after it', async () => {
  const world = await sealedWorld();
  world.rules = [{ ...peel, version: 2 }, louderMix, stock];
  await assertUntouched(world);
  assert.equal(heldNames(world), ['peel', 'mix']);

  assert.equal(await world.build({ force: true, only: ['mix'] }), ['mix a', 'stock a']);
  assert.equal([world.shelf.rows.get('a')?.value, heldNames(world)], ['SWEET', ['peel']]);
  await assertUntouched(world);
});

test('a new rule runs once, on the values that were sealed, and its files go with it', async () => {
  const world = await sealedWorld();
  world.rules = [peel, louderMix, stock, taste];
  assert.equal(await world.plan(), ['will taste a: it has not run before']);
  assert.equal(await world.build(), ['taste a']);
  assert.is(world.files.get('a/taste.txt'), '"sweet"');
  await assertUntouched(world);

  world.rules.pop();
  await world.build();
  assert.equal([[...world.files.keys()], heldNames(world)], [['a/mix.txt'], ['mix']]);
  world.seal = undefined;
  assert.equal(await world.build(), ['mix a', 'stock a']);
});

test('a new rule that fails or is cut short is tried again by the next build', async () => {
  const world = await sealedWorld();
  world.rules.push({ ...taste, run: () => assert.unreachable('too sour') });
  await world.build();
  world.rules[3] = taste;
  assert.equal(await world.build({ limit: 0 }), []);
  assert.equal(await world.build(), ['taste a']);
});

test('a lost store is filled again, without releasing a changed rule', async () => {
  const world = await sealedWorld();
  world.rules = [peel, louderMix, stock];
  world.shelf = new Shelf();
  assert.is((await world.plan()).length, 1);
  assert.equal(await world.build(), ['stock a']);
  assert.is(world.shelf.rows.get('a')?.value, 'sweet');
  await assertUntouched(world);
});

test('after a lost cache it is derived once with the current rules', async () => {
  const world = await sealedWorld();
  world.rules = [peel, louderMix, stock];
  world.loseCache();
  assert.equal(await world.build(), ['peel a/apple', 'mix a', 'stock a']);
  assert.equal(heldNames(world), []);
  await assertUntouched(world);
});

test('a run that meets changed sources reports them, and derives nothing from them', async () => {
  const world = await sealedWorld();
  world.rules.push(taste);
  world.baskets.a!.fruit!.apple = 'bruised';
  world.baskets.b = { label: 'smuggled in' };
  assert.equal([await world.build(), world.failures], [[], ['a breaks the seal', 'b breaks the seal']]);
});

test('deferred work that was sealed over stays undone, until it is forced', async () => {
  const ripen = toy('ripen', 'leaf', ['peel'], () => 'ripe', { deferred: true });
  const world = await sealedWorld([peel, ripen, mix], ['ripen']);
  world.rules.push(taste);
  assert.equal(await world.build(), ['taste a']);
  assert.equal(await world.build({ force: true, only: ['ripen'] }), ['ripen a/apple']);
});

test('a changed rule that was forced on only part of a tree stays held back when the change is undone', async () => {
  const world = await sealedWorld();
  world.rules = [peel, louderMix, stock];
  await world.build({ trees: [{ tree: TREE, branches: ['a'] }], force: true });
  world.rules = [peel, mix, stock];
  await world.build();
  assert.equal(heldNames(world), ['mix']);
  await world.build({ force: true, only: ['mix'] });
  assert.equal([heldNames(world), world.files.get('a/mix.txt')], [[], '"sweet"']);
});

test.run();
