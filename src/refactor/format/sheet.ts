import type { Body } from "../../document/context.ts";
import type { YamlNode } from "../../document/node.ts";
import type { Attempt } from "../../edit/operation.ts";
import type { Splice } from "../../edit/splice.ts";
import type { SaltDocument } from "../../salt/document.ts";
import type { LinePrinter } from "./line-printers.ts";

/** A body that is a whole YAML document, with what the rules of layout ask about it. */
export interface Sheet {
  readonly document: SaltDocument;
  readonly body: Body;
  readonly holdsStates: boolean;
  /** In source order. */
  readonly nodes: readonly YamlNode[];
  readonly printers: readonly LinePrinter[];
  readonly pinned: ReadonlySet<YamlNode>;
}

/** Splices that stand or fall together, and leave the data as it was. */
export const keepingData = (splices: readonly Splice[]): Attempt => ({ proof: "data", splices, effects: [] });
