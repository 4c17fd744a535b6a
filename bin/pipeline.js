#!/usr/bin/env node
const { existsSync } = process.getBuiltinModule('node:fs');

// A checkout always runs its current sources. A packed release has only dist/.
const bundler = new URL('../scripts/bundle.js', import.meta.url);
if (existsSync(bundler)) await (await import(bundler.href)).bundleIfStale();

await import('../dist/cli.js');
