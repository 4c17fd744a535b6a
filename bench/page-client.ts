// Runs `pipeline serve --as`, and makes the requests that a browser makes.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { packageFile } from '../src/package-files.ts';
import type { Saved } from '../src/ui/web/browser/saving/saved.ts';
import { NO_SOURCES } from './workspace.ts';

export interface View {
  /** Where any redirects led. */
  readonly path: string;
  readonly html: string;
}

export interface PageClient {
  open(path: string): Promise<View>;
  edit(name: string, fields: object): Promise<Saved>;
}

async function clientAt(address: URL): Promise<PageClient> {
  const { origin } = address;
  const request = async (path: string, init?: RequestInit): Promise<Response> => {
    const response = await fetch(new URL(path, origin), init);
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    return response;
  };
  const post = async <Answer>(name: string, fields: object, key = ''): Promise<Answer> => {
    const headers = { origin, authorization: `Bearer ${key}` };
    const response = await request(`/edits/${name}`, {
      method: 'POST',
      headers,
      body: JSON.stringify(fields),
    });
    return (await response.json()) as Answer;
  };
  const { key } = await post<{ key: string }>('unlock', { invitation: address.hash.split('=')[1] });
  return {
    async open(path) {
      const response = await request(path);
      return { path: response.url.slice(origin.length), html: await response.text() };
    },
    edit: (name, fields) => post<Saved>(name, fields, key),
  };
}

export async function onPage(
  folder: string,
  as: string,
  work: (page: PageClient) => Promise<void>,
): Promise<void> {
  const args = [packageFile('bin/pipeline.js'), 'serve', '--as', as, '--port', '0', '--json'];
  const env = { PATH: process.env.PATH, ...NO_SOURCES };
  const server = spawn(process.execPath, args, { cwd: folder, env, stdio: ['ignore', 'pipe', 'ignore'] });
  const ended = once(server, 'exit');
  try {
    const [line] = (await Promise.race([once(createInterface(server.stdout), 'line'), ended])) as [unknown];
    const { url } = (JSON.parse(String(line)) ?? {}) as { url?: string };
    if (!url) throw new Error(`pipeline serve did not start: ${String(line)}`);
    await work(await clientAt(new URL(url)));
  } finally {
    server.kill('SIGINT');
    await ended;
  }
}
