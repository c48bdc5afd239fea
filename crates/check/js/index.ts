import init, {
  chart,
  cleanPayload,
  exportTimeline,
  Judge,
  mapFault,
  portableNames,
  resultFindings,
  sources,
} from './generated/wasm.js';
import { toJson } from './json.js';
import type { Checker } from './types.js';

export type * from './types.js';

/** `wasm` is the address or the bytes of `check.wasm`. */
export async function loadChecker(wasm: string | URL | BufferSource): Promise<Checker> {
  await init({ module_or_path: wasm });
  const judge = new Judge();
  return {
    findings: (snapshot) => JSON.parse(judge.findings(toJson(snapshot))),
    resultFindings: (tool, result) => JSON.parse(resultFindings(toJson(tool), toJson(result))),
    chart: ({ timeline, siteUrl }, now) => JSON.parse(chart(toJson({ timeline, siteUrl }), now)),
    sources: ({ timeline: _, ...rest }) => new Map(JSON.parse(sources(toJson({ ...rest, timeline: [] })))),
    portableNames: (tools) => JSON.parse(portableNames(toJson(tools))),
    mapFault,
    cleanPayload: (value) => cleanPayload(toJson(value)),
    exportTimeline: (snapshot) => exportTimeline(toJson(snapshot)),
  };
}
