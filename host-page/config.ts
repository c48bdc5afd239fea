/** What the CLI tells the page, at `/config.json`. */
export interface Config {
  /** Where the sandbox's files are served. */
  url: string;
  hasBlueprint: boolean;
}
