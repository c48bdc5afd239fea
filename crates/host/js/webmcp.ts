// Types `document.modelContext`. It has no code: import it as `import type {} from 'toolhoist/webmcp'`.

import 'webmcp-types';

declare global {
  interface SubmitEvent {
    /** Whether a call of the form's tool led to this. */
    readonly agentInvoked: boolean;
    /** Gives the call its result. It must follow `preventDefault()`, during the event. */
    respondWith(result: unknown): void;
  }
}
