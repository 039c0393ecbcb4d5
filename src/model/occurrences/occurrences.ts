import type { Site } from "../values/text.ts";

/** A place that defines or uses an ID, an SLS, a file, a key or a variable. Its span is the name, where that is written. */
export interface Occurrence extends Site {
  readonly role: "definition" | "use";
  /** What is written there: `require`, `pillar.get`, `import`, `context`. */
  readonly via: string;
}
