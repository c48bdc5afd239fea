import { expose } from 'comlink';
import { type Setup, Site } from './site.js';

addEventListener('message', ({ data, ports: [port] }: MessageEvent<Setup>) => expose(new Site(data), port), {
  once: true,
});
