import type { ComponentChildren } from 'preact';
import type { Usage } from '../../crates/host/js/types.js';
import { Choice, Empty, Popover } from './controls.js';
import { Findings, isOnPurpose } from './findings.js';
import { count } from './format.js';
import type { Observer } from './observer.js';
import { Tools } from './tool-list.js';

export type Tab = 'tools' | 'findings';

interface Props {
  observer: Observer;
  tab: Tab;
  setTab(tab: Tab): void;
  /** The key of a row of the tool list, which for the first tool of a name is that name. */
  selected?: string;
  /** Also turns to the tools. */
  select(key?: string): void;
  children: ComponentChildren;
}

export function Panel({ observer, tab, setTab, selected, select, children }: Props) {
  const { view } = observer;
  const findings = view?.findings ?? [];
  const gravest = findings.find((finding) => !isOnPurpose(finding));
  const show = (tool: string) => {
    select(tool);
    // The finding's button is about to go.
    document.getElementById('panel')?.focus();
  };
  return (
    <section id="panel" class="panel" aria-label="Inspector" tabIndex={-1}>
      <div class="bar">
        <Choice<Tab>
          label="Panel"
          look="tabs"
          options={{
            tools: (
              <>
                Tools <span class="badge">{count(view?.tools.length ?? 0)}</span>
              </>
            ),
            findings: (
              <>
                Findings <span class={`badge ${gravest?.severity ?? ''}`}>{count(findings.length)}</span>
              </>
            ),
          }}
          value={tab}
          choose={setTab}
        />
      </div>
      {/* Hidden rather than removed, so that the filter and the place in the list are kept. */}
      <div class="tools" hidden={tab !== 'tools'}>
        {view ? (
          <Tools observer={observer} view={view} selected={selected} select={select} />
        ) : (
          <Empty title="Waiting for WordPress">Its tools will appear here, as an agent would find them.</Empty>
        )}
      </div>
      {tab === 'findings' && <Findings view={view} show={show} />}
      {view && <Meters usage={view.usage} />}
      {children}
    </section>
  );
}

function Meters({ usage: { used, budget } }: { usage: Usage }) {
  const kib = (bytes: number) => (bytes / 1024).toFixed(1).replace(/\.0$/, '');
  const meter = (label: string, value: number, max: number, text: string) => (
    <div>
      <span class="muted">{label}</span>
      <span>{text}</span>
      {Number.isFinite(max) && <meter aria-label={label} value={value} max={max} high={max * 0.9} optimum={0} />}
    </div>
  );
  return (
    <section class="meters" aria-label="Budget">
      <Popover label="Budget" icon="help" opens="up">
        <h2>What the top page may hold</h2>
        <p>
          Some agents turn off all of a page’s tools if there are too many, if their descriptions are too long, or if
          the list changes too often. Toolhoist keeps to a budget, and counts its built-ins too.
        </p>
        <p>
          Tools past the budget go behind the <strong>gateway</strong>: two built-ins, with which an agent can search
          for any tool and call it.
        </p>
      </Popover>
      {meter('Tools', used.tools, budget.tools, `${used.tools} / ${budget.tools}`)}
      {meter('Size', used.bytes, budget.bytes, `${kib(used.bytes)} / ${kib(budget.bytes)} KiB`)}
      {meter('Changes', used.changes, budget.changes, count(used.changes))}
    </section>
  );
}
