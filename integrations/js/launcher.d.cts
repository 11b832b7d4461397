export interface LaunchOptions {
  /** The node:test file, absolute or relative to the working directory. */
  test: string;
  /** Arguments for that file. */
  args?: string[];
  /** The level of cases that declare none. */
  level?: string;
  /** The report's path; by default `$XML_OUTPUT_FILE`. With neither, no report is written. */
  output?: string;
}

/** Runs one test file in a child node, writes its report, and ends this process with the child's status or signal. */
export function launch(options: LaunchOptions): Promise<void>;
