/** What a tool gave, as an MCP result. */

import type { CallToolResult } from '@modelcontextprotocol/server';

/** A shorter one is too likely to be an ordinary word, such as the `admin` in every path. */
const SHORTEST_HIDDEN_PASSWORD = 8;

const text = (text: string) => ({ type: 'text' as const, text });

export function failure(message: string): CallToolResult {
  return { isError: true, content: [text(message)] };
}

function isContentBlock(block: Record<string, unknown> | null): boolean {
  if (block?.type === 'text') return typeof block.text === 'string';
  const isMedia = block?.type === 'image' || block?.type === 'audio';
  return isMedia && typeof block.data === 'string' && typeof block.mimeType === 'string';
}

export function toResult(value: unknown): CallToolResult {
  if (typeof value === 'string') return { content: [text(value || 'Done.')] };
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    return { content: [text(JSON.stringify(value))] };
  const { content, structuredContent, isError, error } = value as Record<string, unknown>;
  const outcome = isError === true && { isError };
  // Many tools answer in MCP's own shape, and so does the proxy when a call fails.
  if (Array.isArray(content) && content.length > 0 && content.every(isContentBlock)) {
    const data = structuredContent ?? (error && { error });
    const isObject = typeof data === 'object' && data !== null && !Array.isArray(data);
    return { content, ...(isObject && { structuredContent: data }), ...outcome };
  }
  return { content: [text(JSON.stringify(value))], structuredContent: value, ...outcome };
}

/** Notices go first, so that the last text block is still the result. */
export function withNotices(result: CallToolResult, notices: string[]): CallToolResult {
  return { ...result, content: [...notices.map(text), ...result.content] };
}

/** A site can show the password back, in a page or in an error. */
export function hidePassword<Value>(value: Value, password: string | undefined): Value {
  if (!password || password.length < SHORTEST_HIDDEN_PASSWORD) return value;
  const inJson = JSON.stringify(password).slice(1, -1);
  const spellings = [JSON.stringify(inJson).slice(1, -1), inJson, encodeURIComponent(password), password];
  const hide = (_key: string, member: unknown) =>
    typeof member === 'string'
      ? spellings.reduce((shown, secret) => shown.replaceAll(secret, '[hidden]'), member)
      : member;
  return JSON.parse(JSON.stringify(value, hide));
}
