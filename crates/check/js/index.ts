import init, {
  chart,
  exportTimeline,
  Judge,
  links,
  mapFault,
  origins,
  portableNames,
  resultFindings,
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
    chart: ({ timeline, siteUrl, visits, running }, now) =>
      JSON.parse(chart(toJson({ timeline, siteUrl, visits, running }), now)),
    links: (found, siteUrl) => JSON.parse(links(toJson(found), siteUrl)),
    origins: ({ timeline: _, ...rest }) => new Map(JSON.parse(origins(toJson({ ...rest, timeline: [] })))),
    portableNames: (tools) => JSON.parse(portableNames(toJson(tools))),
    mapFault,
    exportTimeline: (snapshot) => exportTimeline(toJson(snapshot)),
  };
}
