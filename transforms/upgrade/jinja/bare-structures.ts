import {
  defineTransform,
  type Expression,
  JinjaCode,
  methodCall,
  prefilter,
  saltFunctionOf,
  ungrouped,
  walkExpression,
  walkNodes,
} from "salt-codemod/internal";

/** Python prints these strings with a backslash, which YAML's single quotes keep. */
const ESCAPED = /[\\\p{C}]|'.*"|".*'/su;

export default defineTransform({
  name: "bare-structures",
  summary: "Report mappings and lists that are printed into YAML without a filter",
  description:
    "`{{ conf }}` prints a structure as Python writes it, which is nearly YAML: `None` turns into the text " +
    "`None`, a line break in a list into `\\n`, and a backslash into two. `| yaml` keeps the values and sorts the keys; " +
    "`| json` also turns integer keys into strings. That choice is yours, so this rule only reports.",
  limits: [
    "It sees a structure only where the same file shows one: a literal, a default of `{}`, or loaded data.",
    "It passes over literals that print correctly, and lists whose items it cannot see.",
  ],
  since: "2019.2",
  files: (path, tree) => path.endsWith(".sls") && tree.index.isRendered(path),
  prefilter: prefilter.value(/\{\{/),
  file(document, { warn }) {
    const code = JinjaCode.of(document);
    const risky = new Set<Expression>();
    walkNodes(document.template.body, (node) => {
      if (node.type === "Output" && mayBeAltered(code, node.expression, new Set()))
        risky.add(node.expression);
    });
    const sections = new Set([...risky].flatMap(({ start }) => document.sectionAt(start) ?? []));
    const nodes = [...sections].flatMap(({ content }) => [...content.nodes.values()]);
    for (const scalar of nodes.flatMap(({ kind, scalars }) => (kind === "hole" ? [] : scalars))) {
      if (scalar.style !== "plain" || !scalar.expression || !risky.has(scalar.expression)) continue;
      const message =
        "this prints a structure as Python writes it, which alters `None`, backslashes and some line breaks. " +
        "Add `| yaml`, or `| json` if its keys are all strings";
      warn(scalar, "bare-structure", message);
    }
  },
});

function mayBeAltered(code: JinjaCode, expression: Expression, followed: Set<string>): boolean {
  const node = ungrouped(expression);
  if (node.type === "Dict" || node.type === "List") return holdsAlteredValue(node);
  if (node.type === "Name") {
    if (followed.has(node.name)) return false;
    followed.add(node.name);
    const binders = code.bindersOf(node.name);
    if (binders.some(({ type }) => type === "For")) return false;
    return binders.some((binder) =>
      binder.type === "Set"
        ? binder.target.type === "Name" && mayBeAltered(code, binder.value, followed)
        : "tag" in binder && /^(?:import|load)_(?:yaml|json)$/.test(binder.tag.name),
    );
  }
  if (node.type === "Filter") return node.name === "default" && node.args[0]?.value.type === "Dict";
  if (node.type !== "Call") return false;
  const isLookup = methodCall(node)?.name === "get" || saltFunctionOf(node)?.endsWith(".get") === true;
  return isLookup && node.args[1]?.value.type === "Dict";
}

function holdsAlteredValue(structure: Expression): boolean {
  let found = false;
  walkExpression(structure, (part) => {
    if (part.type === "Literal") found ||= part.value === null || ESCAPED.test(String(part.value));
    found ||= part.type === "Tuple";
    return part.type === "Dict" || part.type === "List";
  });
  return found;
}
