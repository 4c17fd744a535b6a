// A scratch workspace, and the real command line run inside it.

import { type ChildProcess, spawn } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { packageFile } from '../../src/package-files.ts';
import { MirrorFolder } from './mirror.ts';
import { scratchFolder, writeFile } from './scratch.ts';

export const DOCKET = 'ABC-2026-0001';
export const commentId = (number: number) => `${DOCKET}-${String(number).padStart(4, '0')}`;

/** Returns a path in a comment's folder, relative to the workspace. */
export const inComment = (number: number, name = '') =>
  join('data/comments', DOCKET, commentId(number), name);

/** No test may reach a default URL, so every source is off until a test turns it on. */
export const NO_SOURCES = {
  PIPELINE_MIRROR: 'off',
  PIPELINE_FEDERAL_REGISTER_URL: 'off',
  PIPELINE_API_URL: 'off',
  PIPELINE_DOWNLOADS_URL: 'off',
  // A test that stages a lasting failure would otherwise wait five minutes for it to end.
  PIPELINE_OUTAGE_SECONDS: '0',
};

export interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Returns each rule's number of steps, as `{ combine: 1 }`, whether they ran or came from the cache. Idle rules are left out. */
export function stepsIn(result: { rules: Record<string, { ran: number; cached: number }> }) {
  const counts = Object.entries(result.rules).map(([name, { ran, cached }]) => [name, ran + cached] as const);
  return Object.fromEntries(counts.filter(([, count]) => count > 0));
}

/** A command prints its progress every ten seconds, so only a slow machine would see these lines. */
const withoutProgress = (stderr: string) => stderr.replaceAll(/^(Pulling|Building) \S+: \d.*\n/gm, '');

export class Rig {
  root = scratchFolder();
  env: Record<string, string | undefined> = { ...NO_SOURCES };

  path = (...parts: string[]) => join(this.root, ...parts);
  write = (path: string, content: string | Uint8Array) => writeFile(this.path(path), content);
  read = (path: string) => readFileSync(this.path(path), 'utf8');
  exists = (path: string) => existsSync(this.path(path));
  remove = (path: string) => rmSync(this.path(path), { recursive: true });

  /** Makes an empty mirror folder the workspace's source. */
  withMirror() {
    const mirror = new MirrorFolder(scratchFolder());
    this.env.PIPELINE_MIRROR = mirror.path;
    return mirror;
  }

  /** Returns a function that lists every file that commands have opened since this call. */
  recordOpenedFiles() {
    const log = join(scratchFolder(), 'opened');
    Object.assign(this.env, {
      OPENED_FILES: log,
      NODE_OPTIONS: `--import ${import.meta.resolve('./opened-files.js')}`,
    });
    return () => readFileSync(log, 'utf8').split('\n');
  }

  /** `body` is what goes between the braces of `defineConfig({})`. */
  config(body: string) {
    const imports = "import { defineConfig, defineRule } from 'docket-pipeline';";
    this.write('pipeline.config.ts', `${imports}\nexport default defineConfig({ ${body} });\n`);
  }

  start(...args: string[]): { child: ChildProcess; ended: Promise<Ended>; output: Ended } {
    const child = spawn(process.execPath, [packageFile('bin/pipeline.js'), ...args], {
      cwd: this.root,
      // So that a failed test does not leave the run waiting on a command that hangs.
      timeout: 120_000,
      killSignal: 'SIGKILL',
      env: { PATH: process.env.PATH, ...this.env },
    });
    const output: Ended = { code: null, stdout: '', stderr: '' };
    child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
    child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
    const ended = new Promise<Ended>((resolve) =>
      child.on('close', (code) => resolve({ ...output, stderr: withoutProgress(output.stderr), code })),
    );
    return { child, ended, output };
  }

  pipeline = (...args: string[]) => this.start(...args).ended;

  /** Opens the same workspace in this process, which saves a command's start-up time. */
  async library() {
    const { openWorkspace } = await import('../../src/index.ts');
    return openWorkspace(this.root, { environment: this.env });
  }

  /** Runs with `--json`, and throws unless the command succeeds. */
  async json(...args: string[]) {
    const { code, stdout, stderr } = await this.pipeline(...args, '--json');
    if (code !== 0) throw new Error(`pipeline ${args.join(' ')} exited ${code}:\n${stderr}`);
    return JSON.parse(stdout);
  }

  /** An offline build. */
  build = (...args: string[]) => this.json('build', '--offline', ...args);

  /** The ids of the comments that a search finds. */
  async find(...args: string[]) {
    const { hits } = await this.json('search', '--limit', '0', ...args);
    return [...new Set<string>(hits.map((hit: { id: string }) => hit.id))].toSorted();
  }

  /** Runs one statement on `bib.sqlite`, as a user might. */
  bib(sql: string, ...parameters: unknown[]) {
    const database = new Database(this.path('data/bib.sqlite'));
    try {
      const statement = database.prepare(sql);
      return (statement.reader ? statement.all(...parameters) : [statement.run(...parameters)]) as Record<
        string,
        unknown
      >[];
    } finally {
      database.close();
    }
  }
}

/** Runs `json` and `text` commands in this process, through the same parser and commands, which saves their start-up time. */
export class QuickRig extends Rig {
  async #printedBy(args: string[]) {
    const [{ parseCommandLine }, { Terminal }] = await Promise.all([
      import('../../src/ui/cli/program.ts'),
      import('../../src/ui/cli/output/terminal.ts'),
    ]);
    const { spec, ...parsed } = parseCommandLine(args)!;
    const out = new PassThrough();
    const printed = text(out);
    const terminal = Object.assign(new Terminal(out), { quiet: true });
    const wantsJson = args.includes('--json');
    const outcome = await spec.run({
      ...parsed,
      folder: this.root,
      terminal,
      wantsJson,
      interruption: () => new AbortController().signal,
      workspace: () => this.library(),
    });
    if (outcome?.error || outcome?.exitCode)
      throw new Error(`pipeline ${args.join(' ')} failed:\n${JSON.stringify(outcome.value)}`);
    if (outcome)
      await (wantsJson ? terminal.printJsonResult(outcome.value) : terminal.printResult(outcome.lines()));
    out.end();
    return printed;
  }

  override async json(...args: string[]) {
    // A script that NODE_OPTIONS preloads needs the command to run in a process of its own.
    if (this.env.NODE_OPTIONS) return super.json(...args);
    return JSON.parse(await this.#printedBy([...args, '--json']));
  }

  /** Returns the result as a person would see it. Throws if the command fails. */
  text = (...args: string[]) => this.#printedBy(args);
}

/** Polls until `check` holds, for things that another process is doing. */
export async function until(check: () => unknown, what: string) {
  for (const deadline = Date.now() + 60_000; !(await check());) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting until ${what}.`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}
