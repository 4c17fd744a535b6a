// Finds and starts the browser for the tests of the page. Without one they are skipped, except in CI.

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Browser, chromium } from 'playwright-core';
import { test } from 'uvu';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find((path) => existsSync(path));

if (!executablePath) {
  if (process.env.CI) throw new Error('CI needs "chromium" on PATH to test the page.');
  console.log('Notice: the page was not tested in a browser, since there is no "chromium" on PATH.');
}

export const inBrowser = (name: string, work: () => Promise<void>) =>
  executablePath ? test(name, work) : test.skip(name, work);

/** With no graphics card, Chromium would spend much of its time emulating one. */
export const launchBrowser = async (): Promise<Browser | undefined> =>
  executablePath
    ? chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-software-rasterizer'] })
    : undefined;
