import { State as SandboxState } from '../sandbox/state.js';

/** The sandbox's state, with what only the inspector follows. */
export class State extends SandboxState {
  hasFailed = false;
  /** The `seq` of the last record from before a plugin's code last changed. */
  staleRecords = 0;
  /** Whether a file is being dragged over the page. */
  dragging = false;
}
