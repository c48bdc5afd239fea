import { useEffect, useRef } from 'preact/hooks';
import type { Result } from './calls.js';
import { Code, IconButton } from './controls.js';
import { type Entry, STANDINGS } from './entries.js';
import { FindingCard, Sources } from './findings.js';
import { asText, duration } from './format.js';
import { InputForm } from './input-form.js';
import type { Observer, View } from './observer.js';

const FINDINGS_PER_TOOL = 10;

interface Props {
  tool: Entry;
  isLive: boolean;
  observer: Observer;
  view: View;
  close(): void;
}

export function ToolDetail({ tool, isLive, observer: { calls, stage }, view, close }: Props) {
  const desk = calls.deskOf(tool.name);
  const output = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (desk.result) output.current?.scrollIntoView({ block: 'nearest' });
  }, [desk.result]);

  const { sources = [], isForm = false } = view.origins.get(tool.name) ?? {};
  const hints = Object.entries(tool.annotations ?? {}).filter(([, value]) => value !== false);
  const related = view.findings.filter(({ tools }) => tools.includes(tool.name));
  const cause = related.find(({ code }) => code === tool.reason);
  const findings = related.filter((finding) => finding !== cause);
  const canRun = tool.status !== 'dropped' && tool.status !== 'elsewhere';
  return (
    <section class="detail" aria-label="Selected tool">
      <div class="detail-head first">
        <h2>{tool.name}</h2>
        <span class={`badge ${isLive ? tool.status : ''}`} title={isLive ? STANDINGS[tool.status].meaning : undefined}>
          {isLive ? tool.status : 'no longer offered'}
        </span>
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      {/* With no form in it, a keyboard needs another way to scroll it. */}
      <div class="detail-body" tabIndex={canRun ? undefined : 0}>
        <p class="description">
          {tool.title && <strong>{tool.title}. </strong>}
          {tool.description}
        </p>
        <p class="chips">
          {tool.url && <code class="chip">page: {view.pathOf(tool.url)}</code>}
          <Sources sources={sources} />
          {isForm && <code class="chip">form</code>}
          {hints.map(([name, value]) => (
            <code key={name} class="chip">
              {value === true ? name : `${name}: ${JSON.stringify(value)}`}
            </code>
          ))}
        </p>
        {isLive && <p class={tool.status === 'mirrored' ? 'unseen' : 'muted'}>{STANDINGS[tool.status].meaning}</p>}
        {tool.pages && (
          <p class="chips">
            {tool.pages.map((page) => (
              <button key={page} type="button" class="chip" onClick={() => stage.open(page)}>
                Open {page}
              </button>
            ))}
          </p>
        )}
        {tool.reason && (
          <div class={`remark ${tool.status === 'dropped' ? 'error' : 'warning'}`}>
            <p class="remark-title">
              <code>{tool.reason}</code>
            </p>
            {cause && <p>{cause.message}</p>}
            <p class="muted">{tool.remedy}</p>
          </div>
        )}
        {(canRun || desk.running) && (
          <InputForm
            schema={tool.inputSchema}
            canCall={isLive && canRun}
            desk={desk}
            update={(changes) => calls.update(tool.name, changes)}
            call={(input) => calls.call(tool, input)}
          />
        )}
        <div ref={output} role="status" aria-label="Result">
          {desk.running && isForm && (
            <p class="reading">The form is filled in. Unless it submits itself, the call waits for you to submit it.</p>
          )}
          {desk.result && <ResultView {...desk.result} />}
        </div>
        {desk.result && <Folded label="Input that was sent" text={desk.result.input} />}
        {tool.status !== 'built-in' &&
          findings
            .slice(0, FINDINGS_PER_TOOL)
            .map((finding) => <FindingCard key={finding.code + finding.message} finding={finding} />)}
        {tool.inputSchema && <Folded label="Input schema" text={asText(tool.inputSchema)} />}
        {tool.outputSchema && <Folded label="Output schema" text={asText(tool.outputSchema)} />}
      </div>
    </section>
  );
}

function ResultView({ text, ms, isError, failure, findings }: Result) {
  return (
    <div class="result">
      <div class="detail-head">
        <h3>Result</h3>
        <span class={`badge ${isError ? 'error' : 'mirrored'}`}>
          {isError ? asText(failure?.code ?? 'tool_error') : 'ok'}
        </span>
        <span class="muted">{duration(ms)}</span>
        <IconButton icon="copy" label="Copy the result" onClick={() => navigator.clipboard.writeText(text)} />
      </div>
      <Code text={text} />
      {findings.map((finding) => (
        <FindingCard key={finding.message} finding={finding} />
      ))}
    </div>
  );
}

function Folded({ label, text }: { label: string; text: string }) {
  return (
    <details>
      <summary>{label}</summary>
      <Code text={text} />
    </details>
  );
}
