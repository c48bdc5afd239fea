/** The members of a thrown value that the proxy passes on to the agent. */
export interface ErrorDetails {
  code?: string;
  status?: number;
  /** Set when the work may have been done. */
  outcome?: 'unknown';
}

export function toolError(message: string, details: ErrorDetails): Error & ErrorDetails {
  return Object.assign(new Error(message), details);
}

/**
 * Runs a tool so that the agent learns why it failed. Browsers hide a thrown message. In a frame the proxy turns it
 * into a failure; a top-level page has no proxy, so the same failure is made here.
 */
export async function explainingFailure(run: () => unknown): Promise<unknown> {
  try {
    return await run();
  } catch (thrown) {
    if (top !== window) throw thrown;
    const { message = String(thrown), code, status, outcome = 'failed' } = Object(thrown);
    const details = (code ?? status) === undefined ? undefined : { code, status };
    return {
      isError: true,
      content: [{ type: 'text', text: message }],
      error: { code: 'tool_error', message, outcome, details },
    };
  }
}
