// Preloaded into a command, to say on stderr whether it has loaded undici by the time it exits.
// The command line's script has its own copy of undici, so the sign is the global that undici sets when it loads.

process.on('exit', () => {
  const isLoaded = Object.getOwnPropertySymbols(globalThis).some(({ description }) =>
    description?.startsWith('undici.globalDispatcher'),
  );
  if (isLoaded) console.error('The HTTP client was loaded.');
});
