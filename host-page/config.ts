/** What the CLI tells the page, at `/config.json`. */
export interface Config {
  siteOrigin: string;
  /** Each is at `/plugins/<slug>.zip`, and its slug is sent on `/changes` when it changes. */
  plugins: string[];
}

/** Rejects with the server's own explanation. */
export async function fetchOk(url: string): Promise<Response> {
  const response = await fetch(url).catch(() => {
    throw new Error(`Could not load ${url}. Is \`toolhoist serve\` still running?`);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
