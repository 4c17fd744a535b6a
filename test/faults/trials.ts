// Breaks a scenario's command, and checks what it leaves and what the next run makes of that.

import { cpSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as assert from 'uvu/assert';
import { isTemporaryName } from '../../cache/atomic-write.ts';
import { differences } from '../../src/build/verify/compare.ts';
import { Layout } from '../../src/workspace/paths/layout.ts';
import { docketFoldersIn } from '../../src/workspace/paths/listing.ts';
import { filesHolding, filesUnder } from '../support/raw-bytes.ts';
import { type Ended, Rig } from '../support/rig.ts';
import { type Fault, runOnFailingDisk, writesAmong } from './failing-disk.ts';
import { type Scenario, type Task, WITHDRAWN_WORD } from './scenarios.ts';

const isDatabase = (path: string) =>
  /\.sqlite|\.lock(\.holder|-journal)?$/.test(path) && path !== 'pipeline.lock';
const isTemporary = (path: string) => isTemporaryName(basename(path));

function plainFilesIn({ root }: Rig) {
  const paths = filesUnder(root).filter((path) => !isDatabase(path) && !isTemporary(path));
  return new Map<string, string>(paths.map((path) => [path, readFileSync(join(root, path), 'latin1')]));
}

/** Source files say when they were pulled or sealed, and what the last pull brought. The checksum covers those times. */
function undatedFilesIn(rig: Rig) {
  const files = [...plainFilesIn(rig)].filter(([path]) => !/^data.cache/.test(path));
  const undated = (path: string, bytes: string) =>
    path.endsWith('supplied.txt')
      ? [...new Set(bytes.split('\n'))].toSorted().join()
      : bytes.replaceAll(/(fetchedAt|sealedAt|last\w+|watermark|provenChecksum)"?: .*/g, '');
  return new Map<string, string>(files.map(([path, bytes]) => [path, undated(path, bytes)]));
}

function ownWorkIn(rig: Rig) {
  if (!rig.exists('data/bib.sqlite')) return [];
  const sql = `SELECT items.key, tags.name FROM item_tags JOIN items ON items.id = item_id JOIN tags ON tags.id = tag_id
    WHERE own ORDER BY 1, 2`;
  return rig.bib(sql).map((row) => Object.values(row).join(' '));
}

/** Lists the readings and the shares too. Keys are random, and the time of an edit is the clock's. */
async function excerptsIn(rig: Rig, suggested: 'include' | 'exclude' = 'exclude') {
  if (!rig.exists('topics.yaml')) return [];
  const { excerpts } = await (await rig.library()).excerpts({ members: true, suggested });
  const reviewed = rig.bib(
    'SELECT comment, signed_by FROM readings UNION ALL SELECT comment, person FROM shares',
  );
  return [
    ...excerpts.map(({ id, by, state, quote, start }) => [id, by, state, quote, start].join()),
    ...reviewed.map((row) => Object.values(row).join()),
  ];
}

export class Trials {
  /** The system calls of each write that the command makes when nothing fails. */
  writes: number[][] = [];
  calls: string[] = [];
  durationMs = 0;
  readonly #before = new Rig();
  readonly #clean = new Rig();
  #command: Task['command'] = [];
  #again: Task['again'] = async () => {};
  #ownWork: string[] = [];

  static async of(scenario: Scenario) {
    const trials = new Trials();
    const [before, clean] = [trials.#before, trials.#clean];
    before.env.SOURCE_DATE_EPOCH = '1785835800';
    ({ command: trials.#command, again: trials.#again } = await scenario.prepare(before));
    trials.#ownWork = ownWorkIn(before);
    const started = performance.now();
    const { code, stderr, calls } = await runOnFailingDisk(trials.#copyInto(clean), trials.#command);
    trials.durationMs = performance.now() - started;
    assert.is(code, 0, stderr);
    trials.calls = calls;
    trials.writes = writesAmong(calls);
    await (await clean.library()).build();
    return trials;
  }

  #copyInto(rig: Rig) {
    cpSync(this.#before.root, rig.root, { recursive: true });
    rig.env = this.#before.env;
    return rig;
  }

  /** Gives whether the command got as far as the fault. */
  async failAt(fault: Fault) {
    const rig = this.#copyInto(new Rig());
    const ended = await runOnFailingDisk(rig, this.#command, fault);
    await this.#check(rig, ended, `${fault.kind} at call ${fault.call} (${ended.failedCall})`);
    return ended.failedCall !== undefined;
  }

  /** Gives whether the command was still running. */
  async killAfter(delayMs: number) {
    const rig = this.#copyInto(new Rig());
    const { child, ended } = rig.start(...this.#command);
    await sleep(delayMs);
    child.kill('SIGKILL');
    await this.#check(rig, await ended, `kill after ${delayMs} ms`);
    return (await ended).code === null;
  }

  async #check(rig: Rig, { code, stderr }: Ended, fault: string) {
    try {
      assert.not.match(stderr, /unexpectedly|\n +at /, 'the error is not put in plain words');
      if (code) assert.match(stderr, /disk|may read and write/, 'no remedy is given');
      this.#checkNothingIsLost(rig);
      // A build commits its suggestions in batches, so only what people did must be all or nothing.
      const states = [await excerptsIn(this.#before), await excerptsIn(this.#clean)];
      const listed = await excerptsIn(rig);
      assert.ok(
        states.some((state) => isDeepStrictEqual(state, listed)),
        `the excerpts are half changed: ${listed.join('; ')}`,
      );
      // A command that says it succeeded is believed.
      if (code !== 0) await this.#again(await rig.library());
      await this.#checkNextBuild(rig);
    } catch (error) {
      const { message, details } = error as Error & { details?: string | false };
      throw new Error(
        `${fault}, exit ${code}: ${message}\n${(details || '').replaceAll(/[\s·]+/g, ' ')}\n${stderr}`,
        { cause: error },
      );
    }
    rmSync(rig.root, { recursive: true });
  }

  #checkNothingIsLost(rig: Rig) {
    const [before, left, clean] = [plainFilesIn(this.#before), plainFilesIn(rig), plainFilesIn(this.#clean)];
    for (const [path, bytes] of left) {
      if (bytes === before.get(path) || bytes === clean.get(path)) continue;
      if (path.endsWith('.json')) assert.not.throws(() => JSON.parse(bytes), `${path} is half written`);
      // The roster is a log: it only grows, and whoever opens it next drops a torn line.
      else if (!path.endsWith('supplied.txt'))
        assert.not.ok(clean.get(path)?.startsWith(bytes), `${path} is half written`);
    }
    const [leftBytes, cleanBytes] = [new Set(left.values()), new Set(clean.values())];
    for (const [path, bytes] of before) {
      const isReplaced = !cleanBytes.has(bytes) && (left.has(path) || !clean.has(path));
      assert.ok(leftBytes.has(bytes) || isReplaced || /\.md$|^data.cache/.test(path), `${path} is lost`);
    }
    const tags = this.#ownWork.length > 0 ? ownWorkIn(rig) : [];
    assert.ok(
      this.#ownWork.every((tag) => tags.includes(tag)),
      'tags are lost',
    );
  }

  async #checkNextBuild(rig: Rig) {
    const workspace = await rig.library();
    assert.equal((await workspace.build()).failures, [], 'the next build fails');
    const [layout, clean] = [new Layout(rig.root), new Layout(this.#clean.root)];
    const differing = await Promise.all(
      docketFoldersIn(clean).map((docket) => differences(layout, clean, docket)),
    );
    assert.equal(differing.flat(), [], 'the next build differs from a clean one');
    const [files, cleanFiles] = [undatedFilesIn(rig), undatedFilesIn(this.#clean)];
    for (const path of new Set([...files.keys(), ...cleanFiles.keys()]))
      assert.ok(
        files.get(path) === cleanFiles.get(path),
        `${path} is not as a clean run leaves it: ${files.get(path)}`,
      );
    assert.equal(filesUnder(rig.root).filter(isTemporary), [], 'temporary files are left');
    assert.equal((await workspace.verify()).problems, [], 'verify finds problems');
    assert.equal(ownWorkIn(rig), ownWorkIn(this.#clean), 'tags are lost');
    assert.equal(
      await excerptsIn(rig, 'include'),
      await excerptsIn(this.#clean, 'include'),
      'the excerpts differ',
    );
    const holding = ({ root }: Rig) => filesHolding(root, WITHDRAWN_WORD);
    assert.equal(holding(rig), holding(this.#clean), 'withdrawn text is left');
  }
}
