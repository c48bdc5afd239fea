import { render } from 'preact';
import { useEffect, useMemo, useState } from 'preact/hooks';
import type { Sandbox } from '../../sandbox/types.js';
import type { State } from '../state.js';
import { followPluginChanges } from './changes.js';
import { DropZone, StatusBar } from './footer.js';
import { type Act, useChanges } from './hooks.js';
import { Observer } from './observer.js';
import { Panel } from './panel.js';
import { SitePane } from './site-pane.js';
import { Splitter } from './splitter.js';
import { Timeline } from './timeline.js';
import { Toolbar } from './toolbar.js';

interface Props {
  iframe: HTMLIFrameElement;
  state: State;
  isNative: boolean;
  ready: Promise<Sandbox>;
}

export function showInspector(props: Props): void {
  const { ready, state } = props;
  ready.catch((error) => {
    state.update({ hasFailed: true });
    state.addProblem({ title: 'WordPress could not start', detail: error.message });
  });
  render(<Inspector {...props} />, document.body.appendChild(document.createElement('div')));
}

function Inspector({ iframe, state, isNative, ready }: Props) {
  const [observer] = useState(() => new Observer(ready, state));
  const [selected, select] = useState<string>();
  const [panelWidth, setPanelWidth] = useState(440);
  const [timelineHeight, setTimelineHeight] = useState(Math.round(innerHeight * 0.3));
  const act = useMemo<Act>(
    () => (title, action) =>
      ready.then(
        (sandbox) => action(sandbox).catch((error) => state.addProblem({ title, detail: error.message })),
        () => {},
      ),
    [ready, state],
  );
  useEffect(
    () => followPluginChanges((slug) => act(`${slug} was not reloaded`, (site) => site.refreshPlugins())),
    [act],
  );
  useChanges(observer);

  return (
    <div class="inspector" style={{ '--panel-width': `${panelWidth}px`, '--timeline-height': `${timelineHeight}px` }}>
      <Toolbar state={state} isNative={isNative} act={act} />
      <main>
        <SitePane iframe={iframe} state={state} act={act} />
        <Panel view={observer.view} selected={selected} select={select}>
          <Splitter label="Width of the tool panel" edge="left" size={panelWidth} min={320} resize={setPanelWidth} />
        </Panel>
        <Timeline view={observer.view} select={select}>
          <Splitter
            label="Height of the timeline"
            edge="top"
            size={timelineHeight}
            min={120}
            resize={setTimelineHeight}
          />
        </Timeline>
      </main>
      <StatusBar state={state} act={act} />
      <DropZone state={state} act={act} />
    </div>
  );
}
