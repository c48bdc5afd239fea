/** Runs `toolhoist check` and resolves with its exit code. */
export async function runCheck(_args: string[]): Promise<number> {
  throw new Error('toolhoist check is not built yet.');
}
