import { createReadStream } from 'node:fs';
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { getSystemErrorMap } from 'node:util';
import { DIST } from '../dist.js';
import { Refusal } from './errors.js';

/** A file of the package's `dist/`. */
export function builtFile(name: string) {
  return readFile(join(DIST, name));
}

function refusal(verb: string, file: string, error: NodeJS.ErrnoException): Refusal {
  return new Refusal(`${file} cannot be ${verb}: ${getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? error.message}.`);
}

/** Reads no more than `limit` bytes of a file, which may be a pipe and so have no size to ask for. */
export async function readText(file: string, limit: number): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: limit })).catch((error) =>
    Promise.reject(refusal('read', file, error)),
  );
  if (bytes.length > limit) throw new Refusal(`${file} is over ${limit >> 20} MiB.`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Refusal(`${file} is not UTF-8 text. Save it as UTF-8.`);
  }
}

export async function writeText(file: string, text: string): Promise<void> {
  await mkdir(dirname(file), { recursive: true })
    .then(() => writeFile(file, text))
    .catch((error) => Promise.reject(refusal('written', file, error)));
}
