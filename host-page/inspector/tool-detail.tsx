import { useRef, useState } from 'preact/hooks';
import type { Finding } from '../../crates/check/js/index.js';
import type { Failure, Status, Tool } from '../../crates/host/js/types.js';
import { Code, FindingCard, IconButton } from './controls.js';
import { asText, duration, isObject } from './format.js';
import { InputForm } from './input-form.js';
import type { View } from './observer.js';

/** A row of the tool list. A built-in belongs to no page. */
export type Entry = Omit<Tool, 'status' | 'url'> & { key: string; status: Status | 'built-in'; url?: string };

interface Result {
  text: string;
  ms: number;
  isError: boolean;
  failure?: Failure['error'];
  findings: Finding[];
}

const FINDINGS_PER_TOOL = 10;

export function ToolDetail({ tool, isLive, view, close }: { tool: Entry; isLive: boolean; view: View; close(): void }) {
  const [running, setRunning] = useState<AbortController>();
  const [result, setResult] = useState<Result>();
  const output = useRef<HTMLDivElement>(null);

  const call = async (input: object) => {
    const controller = new AbortController();
    setRunning(controller);
    setResult(undefined);
    const began = performance.now();
    const value = await view.sandbox.proxy.call(tool.name, input, { signal: controller.signal });
    const ms = performance.now() - began;
    // A tool may itself return `isError`, with or without the rest of a failure.
    const isError = isObject(value) && value.isError === true;
    const failure = isError && isObject(value.error) ? (value.error as Failure['error']) : undefined;
    const findings = tool.outputSchema ? await view.checker.resultFindings(tool as Tool, value) : [];
    setRunning(undefined);
    setResult({ text: asText(failure ?? value), ms, isError, failure, findings });
    requestAnimationFrame(() => output.current?.scrollIntoView({ block: 'nearest' }));
  };

  const hints = Object.entries(tool.annotations ?? {}).filter(([, value]) => value !== false);
  const related = view.findings.filter(({ tools }) => tools.includes(tool.name));
  const cause = related.find(({ code }) => code === tool.reason);
  const findings = related.filter((finding) => finding !== cause);
  return (
    <section class="detail" aria-label="Selected tool">
      <div class="detail-head">
        <h2>{tool.name}</h2>
        <span class={`badge ${isLive ? tool.status : ''}`}>{isLive ? tool.status : 'no longer offered'}</span>
        <IconButton icon="close" label="Close" onClick={close} />
      </div>
      <p class="description">
        {tool.title && <strong>{tool.title}. </strong>}
        {tool.description}
      </p>
      <p class="chips">
        {tool.url && <code class="chip">page: {view.sandbox.proxy.site?.pathOf(tool.url) ?? tool.url}</code>}
        {hints.map(([name, value]) => (
          <code key={name} class="chip">
            {value === true ? name : `${name}: ${JSON.stringify(value)}`}
          </code>
        ))}
      </p>
      {tool.reason && (
        <div class={`remark ${tool.status === 'dropped' ? 'error' : 'warning'}`}>
          <p class="remark-title">
            <code>{tool.reason}</code>
          </p>
          {cause && <p>{cause.message}</p>}
          <p class="muted">{tool.remedy}</p>
        </div>
      )}
      {tool.status !== 'dropped' && (
        <InputForm schema={tool.inputSchema} canCall={isLive} running={running} call={call} />
      )}
      <div ref={output} role="status" aria-label="Result">
        {result && <ResultView {...result} />}
      </div>
      {tool.status !== 'built-in' &&
        findings
          .slice(0, FINDINGS_PER_TOOL)
          .map((finding) => <FindingCard key={finding.code + finding.message} finding={finding} />)}
      <Schema label="Input schema" schema={tool.inputSchema} />
      <Schema label="Output schema" schema={tool.outputSchema} />
    </section>
  );
}

function ResultView({ text, ms, isError, failure, findings }: Result) {
  return (
    <div class="result">
      <div class="detail-head">
        <h3>Result</h3>
        <span class={`badge ${isError ? 'error' : 'mirrored'}`}>
          {isError ? asText(failure?.code ?? 'error') : 'ok'}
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

function Schema({ label, schema }: { label: string; schema?: object }) {
  if (!schema) return null;
  return (
    <details>
      <summary>{label}</summary>
      <Code text={asText(schema)} />
    </details>
  );
}
