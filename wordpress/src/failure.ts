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
    return failureOf(thrown);
  }
}

/** The proxy has the same rule. fixtures/cases/failures.json holds both to it. */
export function failureOf(thrown: unknown) {
  const error = Object(thrown) === thrown ? Object(thrown) : { message: String(thrown ?? '') };
  const [code, status] = [plain(error.code), plain(error.status ?? error.data?.status)];
  const message = String(plain(error.message) || 'The tool failed without a message.');
  const outcome = error.outcome === 'unknown' ? 'unknown' : 'failed';
  // A DOMException has a legacy number for a code, which would only mislead.
  const details = { code: thrown instanceof DOMException ? undefined : code, status };
  const advice = outcome === 'unknown' ? ' The call may have completed: check before trying again.' : '';
  return {
    isError: true,
    content: [{ type: 'text', text: message + advice }],
    error: {
      code: 'tool_error',
      message,
      outcome,
      details: (details.code ?? status) === undefined ? undefined : details,
    },
  };
}

const plain = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? value : undefined);
