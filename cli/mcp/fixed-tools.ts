/** The tools that are there on every page: the proxy's built-ins, and the server's own. */

import type { Checker } from '../../crates/check/js/index.js';
import { AGENTS_LENGTH, BUILTINS, UNSAVED_CHANGES } from '../../crates/core/js/generated/builtins.js';
import type { Descriptor } from '../../crates/host/js/types.js';
import { causeOf } from '../session/errors.js';
import { failure } from './results.js';
import type { Visit } from './visit.js';

export interface Call {
  input: Record<string, unknown>;
  signal: AbortSignal;
  visit: Visit;
  checker: Checker;
}

export interface FixedTool extends Descriptor {
  run(call: Call): Promise<unknown>;
}

const MOST_FINDINGS = 30;
const READ_ONLY = { readOnlyHint: true };

/** The next call waits for a page that this one began to load, so the result need not. */
export const callInPage = (tool: string, input: object, { visit, signal }: Call) =>
  visit.session.call(tool, input, { signal, settles: false }).catch((error) => {
    throw new Error(
      `The browser gave no answer (${causeOf(error)}). The call may have run: check before you repeat it.`,
    );
  });

const builtins = BUILTINS.map(
  (descriptor): FixedTool => ({
    ...descriptor,
    run(call) {
      // To the proxy this server is a program, which gets whole responses.
      const bounds = descriptor.name === 'playground_request' && { maxLength: call.input.maxLength ?? AGENTS_LENGTH };
      return callInPage(descriptor.name, { ...call.input, ...bounds }, call);
    },
  }),
);

const UNSAVED = {
  ...failure(UNSAVED_CHANGES),
  error: { code: 'unsaved_changes', outcome: 'not_run', message: UNSAVED_CHANGES },
};

const login: FixedTool = {
  name: 'toolhoist_login',
  description: 'Become another user, and reload the page. Tools depend on who is logged in.',
  inputSchema: {
    properties: {
      user: { type: 'string', description: 'A role such as editor, a user name, or visitor to log out' },
      discard: { type: 'boolean', description: 'Go on even if the open page has unsaved changes' },
    },
    required: ['user'],
  },
  async run({ input: { user, discard }, visit }) {
    if (typeof user !== 'string' || !user) throw new Error('"user" must be a role, a user name, or visitor.');
    const { session } = visit;
    if (!(await session.mayLeave(discard === true))) return UNSAVED;
    await session.login(user !== 'visitor' && user);
    const tools = session.tools.filter(({ status }) => status !== 'dropped').map(({ name }) => name);
    return { user: (await session.user()) ?? null, tools };
  },
};

const check: FixedTool = {
  name: 'toolhoist_check',
  description:
    'Find out why a tool is missing or faulty. Gives findings, each with its remedy, file and line, for the Abilities and for the pages opened since a plugin last changed.',
  annotations: READ_ONLY,
  async run({ visit, checker }) {
    const findings = await visit.findings(checker);
    return { findings: findings.slice(0, MOST_FINDINGS), total: findings.length };
  },
};

const logs: FixedTool = {
  name: 'toolhoist_logs',
  description: "Get the page's script errors, and in the sandbox PHP's errors and warnings, since you last asked.",
  annotations: READ_ONLY,
  async run({ visit }) {
    await visit.session.catchUp();
    return { entries: visit.history.takeUnread() };
  },
};

const screenshot: FixedTool = {
  name: 'toolhoist_screenshot',
  description: 'See the open page as a picture. playground_read_page costs less.',
  annotations: READ_ONLY,
  async run({ visit }) {
    const picture = await visit.session.page.screenshot({ type: 'jpeg', quality: 70 });
    return { content: [{ type: 'image', mimeType: 'image/jpeg', data: picture.toString('base64') }] };
  },
};

const executePhp: FixedTool = {
  name: 'playground_execute_php',
  description: 'Run PHP with WordPress loaded, as the current user. Returns what it prints.',
  inputSchema: { properties: { code: { type: 'string' } }, required: ['code'] },
  async run({ input: { code }, visit }) {
    if (typeof code !== 'string') throw new Error('"code" must be PHP as text.');
    const text = (await visit.sandbox?.runPhp(code)) ?? '';
    if (text.length <= AGENTS_LENGTH) return { text };
    return {
      text: text.slice(0, AGENTS_LENGTH).toWellFormed(),
      truncated: true,
      length: text.length,
      note: 'The code has run. Print less.',
    };
  },
};

export function fixedTools(isSandbox: boolean): FixedTool[] {
  return [...builtins, login, check, logs, screenshot, ...(isSandbox ? [executePhp] : [])];
}
