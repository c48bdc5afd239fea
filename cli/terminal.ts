/** Writes a line to standard error. Messages quote file names from plugins, which must not steer the terminal. */
export function say(message: string): void {
  console.error(message.replace(/[^\P{Cc}\n]/gu, '\uFFFD'));
}

/** Gives what `read` makes of a command's arguments. Shows `usage` where that is nothing, and after a mistake. */
export function withUsage<Settings>(usage: string, read: () => Settings | undefined): Settings | undefined {
  try {
    const settings = read();
    if (!settings) console.log(usage);
    return settings;
  } catch (error) {
    throw new Error(`${(error as Error).message}\n\n${usage}`);
  }
}
