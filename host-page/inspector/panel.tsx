import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Usage } from '../../crates/host/js/types.js';
import { Choice, Empty, FindingCard } from './controls.js';
import { count } from './format.js';
import type { View } from './observer.js';
import { Tools } from './tool-list.js';

interface Props {
  view?: View;
  /** The key of a row of the tool list, which for the first tool of a name is that name. */
  selected?: string;
  select(key: string | undefined): void;
  children: ComponentChildren;
}

const FINDINGS_PER_PAGE = 50;
const NAMES_PER_FINDING = 8;

export function Panel({ view, selected, select, children }: Props) {
  const [tab, setTab] = useState<'tools' | 'findings'>('tools');
  const findings = view?.findings ?? [];
  const show = (tool: string) => {
    select(tool);
    setTab('tools');
  };
  return (
    <section class="panel" aria-label="Inspector">
      {children}
      <div class="bar">
        <Choice<typeof tab>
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
                Findings <span class={`badge ${findings[0]?.severity ?? ''}`}>{count(findings.length)}</span>
              </>
            ),
          }}
          value={tab}
          choose={setTab}
        />
      </div>
      {/* Hidden rather than removed, so that a half-filled form and a running call are kept. */}
      <div class="tools" hidden={tab !== 'tools'}>
        {view ? <Tools view={view} selected={selected} select={select} /> : <Empty title="Waiting for WordPress" />}
      </div>
      {tab === 'findings' && <Findings view={view} show={show} />}
      {view && <Meters usage={view.usage} />}
    </section>
  );
}

function Findings({ view, show }: { view?: View; show(tool: string): void }) {
  const [limit, setLimit] = useState(FINDINGS_PER_PAGE);
  if (!view?.findings.length) {
    return <Empty title="No findings">Faults in how tools are registered appear here as you browse the site.</Empty>;
  }
  const offered = new Set(view.tools.map(({ name }) => name));
  const few = (names: string[]) => names.slice(0, NAMES_PER_FINDING);
  const rest = (names: string[]) =>
    names.length > NAMES_PER_FINDING && ` and ${count(names.length - NAMES_PER_FINDING)} more`;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="findings" aria-label="Findings" tabIndex={0}>
      {view.findings.slice(0, limit).map((finding) => (
        <FindingCard key={finding.code + finding.message} finding={finding}>
          <p class="chips">
            {few(finding.tools).map((tool) =>
              offered.has(tool) ? (
                <button key={tool} type="button" class="chip" onClick={() => show(tool)}>
                  {tool}
                </button>
              ) : (
                <code key={tool} class="chip">
                  {tool}
                </code>
              ),
            )}
            <span class="muted">
              {rest(finding.tools)}
              {finding.pages.length > 0 && ` on ${few(finding.pages).join(', ')}`}
              {rest(finding.pages)}
            </span>
          </p>
        </FindingCard>
      ))}
      {view.findings.length > limit && (
        <button type="button" onClick={() => setLimit(limit + FINDINGS_PER_PAGE)}>
          Show more
        </button>
      )}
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
    <section class="meters" aria-label="Budget" title="What the top page holds, built-ins included">
      {meter('Top-page tools', used.tools, budget.tools, `${used.tools} / ${budget.tools}`)}
      {meter('Size', used.bytes, budget.bytes, `${kib(used.bytes)} / ${kib(budget.bytes)} KiB`)}
      {meter('Changes', used.changes, budget.changes, count(used.changes))}
    </section>
  );
}
