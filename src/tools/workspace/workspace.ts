/** A run's own folder. Paths are relative to it, and one that leads out of it is a `ToolError`. */
export interface Workspace {
  /** Creates the folder on first use. */
  folder(): Promise<string>;
  write(path: string, text: string): Promise<void>;
  read(path: string): Promise<string>;
}
