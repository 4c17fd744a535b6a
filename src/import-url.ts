// Imports a module that is not known until run time. A script that V8 has restored from its cache cannot do that
// itself, so this has a file of its own.

export const importUrl = (url: string): Promise<unknown> => import(url);
