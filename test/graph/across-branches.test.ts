import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { toy, ToyWorld, TREE, writesTo } from './toy-world.ts';

const weigh = toy('weigh', 'branch', ['text'], ({ text }) => {
  if ((text as string[]).includes('rotten')) throw new Error('rotten');
  return (text as string[]).join('').length;
});

const total = toy(
  'total',
  'root',
  ['season', 'weigh'],
  async ({ season, weigh }) => {
    let sum = 0;
    for await (const weight of weigh as AsyncIterable<number>) sum += weight;
    return `${String(season)} ${sum}`;
  },
  writesTo('total.txt'),
);

async function builtWorld() {
  const world = new ToyWorld([total, weigh], {
    a: { label: 'red', fruit: { apple: 'abc', cherry: 'de' } },
    b: { label: 'green', fruit: { lime: 'f' } },
  });
  assert.is((await world.build()).at(-1), 'total orchard');
  return world;
}

test('a root rule streams a value from each branch, and reruns only when one differs', async () => {
  const world = await builtWorld();
  assert.is(world.files.get('/total.txt'), '"autumn 6"');
  assert.equal(await world.build(), []);
  world.baskets.b!.fruit!.lime = 'g';
  assert.is((await world.plan()).at(-1), 'may total orchard: the weigh of some basket may change');
  assert.equal(await world.build(), ['weigh b']);
  world.baskets.b!.fruit!.lime = 'gh';
  assert.equal(await world.build(), ['weigh b', 'total orchard']);
  assert.is(world.files.get('/total.txt'), '"autumn 7"');
});

test('branches that go or retire are left out', async () => {
  const world = await builtWorld();
  world.baskets.a!.retired = true;
  assert.equal(await world.plan(), ['will total orchard: the weigh of some basket changed']);
  await world.build();
  assert.is(world.files.get('/total.txt'), '"autumn 1"');
  delete world.baskets.b;
  assert.equal(await world.build(), ['total orchard']);
  assert.is(world.files.get('/total.txt'), '"autumn 0"');
});

test("iterating over the inputs as a whole gives each branch's side by side", async () => {
  const world = await builtWorld();
  const rows: unknown[] = [];
  world.rules.push(
    toy('list', 'root', ['label', 'text', 'weigh'], async (baskets) => {
      for await (const basket of baskets as unknown as AsyncIterable<unknown>) rows.push(basket);
    }),
  );
  assert.equal(await world.build(), ['list orchard']);
  assert.equal(rows, [
    { label: 'red', text: ['abc', 'de'], weigh: 5 },
    { label: 'green', text: ['f'], weigh: 1 },
  ]);
});

test('it never sees part of the tree: not under a limit, nor when a branch has failed', async () => {
  const world = await builtWorld();
  world.baskets.a!.fruit!.apple = 'a';
  world.baskets.b!.fruit!.lime = 'rotten';
  assert.equal(await world.build({ limit: 1 }), ['weigh a']);
  assert.is(world.files.get('/total.txt'), '"autumn 6"');
  assert.equal(await world.build(), []);
  assert.not(world.files.has('/total.txt'));
});

test("a branch rule can take one of the root's sources", async () => {
  const world = new ToyWorld([toy('date', 'branch', ['season'], ({ season }) => season)], {
    a: { label: '' },
  });
  await world.build();
  world.season = 'winter';
  assert.equal(await world.plan(), ['will date a: season changed']);
});

test('a root that cannot be run again after a retirement loses what it had', async () => {
  for (const request of [{ trees: [{ tree: TREE, branches: ['a'] }] }, { only: ['weigh'] }]) {
    const world = await builtWorld();
    world.baskets.a!.retired = true;
    await world.build(request);
    assert.equal([world.files.has('/total.txt'), world.cacheText().includes('autumn 6')], [false, false]);
    assert.equal(await world.build(), ['total orchard']);
  }
});

test.run();
