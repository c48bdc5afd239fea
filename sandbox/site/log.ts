/** PHP's error log as data. */

import { DOCUMENT_ROOT } from '../layout.js';
import type { LogEntry } from '../types.js';

export type Complaint = Omit<LogEntry, 'seq'>;

const LEVELS: Record<string, LogEntry['level']> = { Warning: 'warning', Notice: 'notice', Deprecated: 'deprecated' };

/** `caller.php` writes its line ahead of PHP's. A message may run over many lines, and may itself hold " in ". */
const ENTRY =
  /(?:Called from ([^\n]+):(\d+)\n[^\n]*?)?PHP ([A-Z][a-z ]+): {2}(.*?)(?:\s+thrown)? in ((?:(?! in )[^\n])+) on line (\d+)$/gms;
const EXTENSION = /^wp-content\/(plugins|themes|mu-plugins)\/(?!toolhoist-sandbox\.php)/;
const STACK_FRAME = /^#\d+ (.+?)\((\d+)\): /gm;

/** For one request, since a loop can complain without end. */
const MAX_ENTRIES = 200;

export function readLog(log: string, url?: string): Complaint[] {
  const entries = new Map<string, Complaint>();
  const relative = log.replaceAll(`${DOCUMENT_ROOT}/`, '');
  for (const [, callerFile, callerLine, kind = '', message = '', file = '', line] of relative.matchAll(ENTRY)) {
    const level = LEVELS[kind] ?? 'fatal';
    if (entries.size >= MAX_ENTRIES && level !== 'fatal') continue;
    const frames = [...message.matchAll(STACK_FRAME)].map(([, file = '', line]) => ({ file, line: Number(line) }));
    const caller = callerFile
      ? { file: callerFile, line: Number(callerLine) }
      : frames.find((frame) => !EXTENSION.test(file) && EXTENSION.test(frame.file));
    const entry: Complaint = {
      level,
      message: message.replace(/ in [^\n]*:\d+\nStack trace:.*/s, ''),
      file,
      line: Number(line),
      ...(caller && { caller }),
      ...(url && { url }),
    };
    entries.set(JSON.stringify(entry), entry);
  }
  return [...entries.values()];
}

export function describeFatal(complaints: Complaint[]): string | undefined {
  const fatal = complaints.find(({ level }) => level === 'fatal');
  return fatal && (fatal.file ? `${fatal.message} in ${fatal.file} on line ${fatal.line}` : fatal.message);
}

export function textOf(html: string): string {
  return html
    .replace(/<(style|script|title).*?<\/\1>|<[^>]*>/gs, ' ')
    .replace(/\s+/g, ' ')
    .trim();
}
