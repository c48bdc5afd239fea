import { render } from 'preact';
import { useState } from 'preact/hooks';
import type { Stage } from '../stage.js';
import { followServer } from './changes.js';
import { DropZone, RunningSiteBar, SandboxBar } from './footer.js';
import { useChanges } from './hooks.js';
import { Observer } from './observer.js';
import { Panel, type Tab } from './panel.js';
import { SitePane } from './site-pane.js';
import { Splitter } from './splitter.js';
import { Timeline } from './timeline.js';
import { Toolbar } from './toolbar.js';

/** The stage's frame is in the page when this returns. */
export function showInspector(stage: Stage, isNative: boolean): void {
  const root = document.body.appendChild(document.createElement('div'));
  render(<Inspector observer={new Observer(stage)} isNative={isNative} />, root);
  if (stage.config.kind === 'sandbox') followServer(stage, stage.config.code);
}

function Inspector({ observer, isNative }: { observer: Observer; isNative: boolean }) {
  const { stage } = observer;
  const [tab, setTab] = useState<Tab>('tools');
  const [selected, setSelected] = useState<string>();
  const [panelWidth, setPanelWidth] = useState(440);
  const [timelineHeight, setTimelineHeight] = useState(Math.round(innerHeight * 0.3));
  const select = (key?: string) => {
    setSelected(key);
    setTab('tools');
  };
  useChanges(observer);

  return (
    <div class="inspector" style={{ '--panel-width': `${panelWidth}px`, '--timeline-height': `${timelineHeight}px` }}>
      <Toolbar stage={stage} roles={observer.knowledge.roles} isNative={isNative} />
      <main>
        <SitePane observer={observer} />
        <Panel observer={observer} tab={tab} setTab={setTab} selected={selected} select={select}>
          <Splitter label="Width of the tool panel" edge="left" size={panelWidth} min={320} resize={setPanelWidth} />
        </Panel>
        <Timeline observer={observer} select={select}>
          <Splitter
            label="Height of the timeline"
            edge="top"
            size={timelineHeight}
            min={120}
            resize={setTimelineHeight}
          />
        </Timeline>
      </main>
      {stage.config.kind === 'running' ? (
        <RunningSiteBar url={stage.config.url} />
      ) : (
        <>
          <SandboxBar stage={stage} />
          <DropZone stage={stage} />
        </>
      )}
    </div>
  );
}
