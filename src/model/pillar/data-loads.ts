import { saltFunctionOf } from "../../salt/salt-function.ts";
import type { Render } from "../render/render.ts";
import type { TreeIndex } from "../tree-index.ts";
import type { PartialString, Site } from "../values/text.ts";
import { textsOf } from "../values/value.ts";

/** A place where Jinja loads a file as data. The name of a deployed file leads to no `files`. */
export interface DataLoad extends Site {
  readonly names: readonly PartialString[];
  readonly files: readonly string[];
}

/** A render's `import_yaml` tags and the like, and its calls of `slsutil.renderer`. */
export function dataLoadsIn(render: Render, index: TreeIndex): DataLoad[] {
  const loads: DataLoad[] = render.trace.loads
    .filter(({ tag }) => tag.startsWith("import_"))
    .map(({ at: { path, start, end, texts }, files }) => ({ path, start, end, names: texts, files }));
  index.rerender(render, {
    observe(node, value, { file: { path } }) {
      if (saltFunctionOf(node) !== "slsutil.renderer") return;
      const args = value.flatMap((shape) => (shape.kind === "unknown" ? shape.operands : []));
      const names = args.flatMap((each) => textsOf(each, index.pillar));
      loads.push({ path, start: node.start, end: node.end, names, files: [] });
    },
  });
  return loads;
}
