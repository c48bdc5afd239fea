/** Writes a line to standard error. Messages quote file names from plugins, which must not steer the terminal. */
export function say(message: string): void {
  console.error(message.replace(/[^\P{Cc}\n]/gu, '\uFFFD'));
}
