import type { ComponentChildren } from 'preact';
import { useState } from 'preact/hooks';
import type { Finding, Source } from '../../crates/check/js/index.js';
import { Empty } from './controls.js';
import { count } from './format.js';
import type { View } from './observer.js';

const FINDINGS_PER_PAGE = 50;
const NAMES_PER_FINDING = 8;
const SOURCES_SHOWN = 3;

/** The lifecycle example makes these mistakes so that there is something to see. */
const ON_PURPOSE = ['reserved_name playground_execute_php', 'late_registration list_headings'];

export const isOnPurpose = ({ code, tools, sources }: Finding) =>
  sources.length > 0 &&
  sources.every(({ plugin }) => plugin === 'lifecycle-demo') &&
  ON_PURPOSE.includes(`${code} ${tools}`);

export function Findings({ view, show }: { view?: View; show(tool: string): void }) {
  const [limit, setLimit] = useState(FINDINGS_PER_PAGE);
  if (!view?.findings.length) {
    return <Empty title="No findings">Whatever keeps a tool from an agent appears here as you browse the site.</Empty>;
  }
  const offered = new Set(view.tools.map(({ name }) => name));
  const few = (names: string[]) => names.slice(0, NAMES_PER_FINDING);
  const rest = (names: string[]) =>
    names.length > NAMES_PER_FINDING && ` and ${count(names.length - NAMES_PER_FINDING)} more`;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <section class="findings" aria-label="Findings" tabIndex={0}>
      {view.findings.slice(0, limit).map((finding) => (
        <FindingCard key={finding.code + finding.message + finding.remedy} finding={finding}>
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
          <p class="chips">
            <Sources sources={finding.sources} />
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

export function FindingCard({ finding, children }: { finding: Finding; children?: ComponentChildren }) {
  const isMeant = isOnPurpose(finding);
  const tone = isMeant ? '' : finding.severity;
  return (
    <div class={`remark ${tone}`}>
      <p class="remark-title">
        <span class={`badge ${tone}`}>{isMeant ? `${finding.severity}, on purpose` : finding.severity}</span>{' '}
        <code>{finding.code}</code>
      </p>
      <p>{finding.message}</p>
      <p class="muted">{[...finding.figures.slice(0, SOURCES_SHOWN), finding.remedy].join('\n')}</p>
      {children}
    </div>
  );
}

export function Sources({ sources }: { sources: Source[] }) {
  const places = sources
    .slice(0, SOURCES_SHOWN)
    .map(({ file, line, inline }) =>
      [file.replace(/^wp-content\/plugins\//, ''), line && `:${line}`, inline && ' (inline script)']
        .filter(Boolean)
        .join(''),
    );
  return (
    <>
      {places.map((place) => (
        <code key={place} class="chip">
          source: <span class="place">{place}</span>
        </code>
      ))}
    </>
  );
}
