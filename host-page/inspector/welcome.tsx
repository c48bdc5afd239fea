/** What stands where no tool is chosen: what this page is, and a call to try. */

import type { Entry } from './entries.js';
import { draftsOf, fieldsOf } from './fields.js';
import type { Observer } from './observer.js';

const DEMO_CALL = { name: 'show_banner', input: { text: 'Hello from the top page' } };

/** The first call is one click, so it must change nothing that lasts. */
function firstCall(entries: Entry[], { stage }: Observer): { tool?: Entry; input: object } {
  const offered = entries.filter(({ status }) => status === 'mirrored');
  const ofDemo = stage.isDemo && offered.find(({ name }) => name === DEMO_CALL.name);
  if (ofDemo) return { tool: ofDemo, input: DEMO_CALL.input };
  const isHarmless = ({ annotations, inputSchema }: Entry) =>
    annotations?.readOnlyHint === true && !fieldsOf(inputSchema).some(({ required }) => required);
  return {
    tool: offered.find(isHarmless) ?? entries.find(({ name }) => name === 'playground_list_site_tools'),
    input: {},
  };
}

export function Welcome(props: { observer: Observer; entries: Entry[]; select(key: string): void }) {
  const { observer, entries, select } = props;
  const { calls, stage } = observer;
  const { tool, input } = firstCall(entries, observer);
  const tryIt = (tool: Entry) => {
    calls.update(tool.name, { drafts: draftsOf(fieldsOf(tool.inputSchema), input), json: undefined });
    calls.call(tool, input);
    select(tool.key);
    // This button is about to go.
    document.querySelector<HTMLElement>('[role=listbox]')?.focus();
  };
  return (
    <section class="welcome" aria-label="About this page">
      <h2>This is what an agent sees of the site</h2>
      <p>
        Plugins offer WebMCP tools inside the site’s frame, where a browser’s agent does not look. Toolhoist lifts them
        onto this page. Browse the site to see them change, and choose one to call it.
      </p>
      {stage.isDemo && (
        <p class="muted">
          These are the examples. One has two faults on purpose, to show you findings. For your own plugin, run{' '}
          <code>toolhoist serve --plugin DIR</code> or drop its zip here.
        </p>
      )}
      {tool && (
        <button type="button" class="primary" onClick={() => tryIt(tool)}>
          Try <code>{tool.name}</code>
        </button>
      )}
    </section>
  );
}
