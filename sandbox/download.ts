/** Rejects with the server's own explanation. */
export async function fetchOk(url: string): Promise<Response> {
  const response = await fetch(url).catch(() => {
    throw new Error(`Could not load ${url}. Is its server still running?`);
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}
