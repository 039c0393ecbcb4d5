import { nearestNames } from "../../base/suggest.ts";
import { namePath } from "../../jinja/access.ts";
import type { Expression, Template } from "../../jinja/ast.ts";
import { Bindings } from "../../jinja/scopes.ts";
import { walkExpression } from "../../jinja/walk.ts";
import { customJinjaNames, supplies } from "../../model/tree/custom-modules.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import type { Checker } from "../checker.ts";
import { didYouMean } from "../finding.ts";
import { reportUnknownFunction } from "./functions.ts";

type Of<Type extends Expression["type"]> = Extract<Expression, { type: Type }>;

/** The filters that take another's name, or a test's, and at which of their arguments. */
const NAMING = new Map<string, readonly [UsedName["kind"], number]>([
  ["map", ["filter", 0]],
  ["select", ["test", 0]],
  ["reject", ["test", 0]],
  ["selectattr", ["test", 1]],
  ["rejectattr", ["test", 1]],
]);

interface UsedName {
  readonly kind: "filter" | "test";
  readonly name: string;
  readonly start: number;
}

function filtersIn(
  { type, name, operand, args, start }: Of<"Filter" | "Test">,
  { source }: Template,
): UsedName[] {
  const own: UsedName = {
    kind: type === "Filter" ? "filter" : "test",
    name,
    start: source.indexOf(name, operand?.end ?? start),
  };
  const [kind, position = 0] = (type === "Filter" && NAMING.get(name)) || [];
  const { value, keyword } = args[position] ?? {};
  const isNamed = kind && !keyword && value?.type === "Literal" && typeof value.value === "string";
  return isNamed ? [own, { kind, name: String(value.value), start: value.start }] : [own];
}

/** Checks each filter, test and call of a template. */
export function checkExpressions(checker: Checker, path: string, template: Template): void {
  for (const { expressions } of template.tags) {
    for (const root of expressions) {
      walkExpression(root, (node) => {
        if (node.type === "Filter" || node.type === "Test")
          for (const used of filtersIn(node, template)) checkFilter(checker, path, template, used);
        else if (node.type === "Call") checkSaltCall(checker, path, template, node);
        if (node.type === "Call" || node.type === "Item") checkColonKey(checker, path, template, node);
      });
    }
  }
}

function checkFilter(
  checker: Checker,
  path: string,
  { source }: Template,
  { kind, name, start }: UsedName,
): void {
  const known = checker.salt.jinja(`${kind}s`);
  if (known.has(name) || customJinjaNames(checker.tree).has(name) || checker.isExternal(name)) return;
  // `{% if 'x' is filter %}` asks before it is used.
  if (isAskedFor(source, name, /\s+is\s+(?:not\s+)?(?:filter|test)\b/)) return;
  const advice = didYouMean(
    nearestNames(name, known),
    "Remove it, or declare it in `check: external:` if an extension has it",
  );
  checker.report({
    code: "unknown-filter",
    severity: "error",
    at: { path, start },
    message: `${checker.saltName} has no Jinja ${kind} \`${name}\`, so the file does not render. ${advice}`,
  });
}

/** Whether the source has a name in quotes, and then `question`. */
function isAskedFor(source: string, name: string, question: RegExp): boolean {
  return source
    .split(name)
    .slice(1)
    .some((after) => /^["']/.test(after) && after.slice(1, 40).search(question) === 0);
}

function checkSaltCall(checker: Checker, path: string, template: Template, node: Of<"Call">): void {
  const name = saltFunctionOf(node);
  if (!name || !/^\w+\.\w+$/.test(name)) return;
  if (checker.salt.hasFunction("modules", name)) {
    checkKeywords(checker, path, template, name, node);
    return;
  }
  if (isAskedFor(template.source, name, /\s+(?:not\s+)?in\s+salt\b|\]\s+is\b|\s*[,)]/)) return;
  if (new Bindings(template).at("salt", node.start).bindings.length > 0) return;
  const { start, end } = node.callee;
  const written = template.source.slice(start, end);
  reportUnknownFunction(checker, "modules", name, { path, start }, ([to, other]) =>
    to === undefined || other !== undefined || !written.includes(name)
      ? undefined
      : {
          kind: "expression",
          span: { start, end },
          code: written.replace(name, to),
          description: `change ${name} to ${to}`,
        },
  );
}

function checkKeywords(
  checker: Checker,
  path: string,
  template: Template,
  name: string,
  node: Of<"Call">,
): void {
  const [module = ""] = name.split(".");
  const signature = node.args.some(({ keyword }) => keyword)
    ? checker.salt.signatureOf(name, "calls")
    : undefined;
  if (
    !signature ||
    signature.takesAny ||
    supplies(checker.tree, "modules", module) ||
    checker.isExternal(name, module)
  )
    return;
  for (const { keyword, start } of node.args) {
    if (!keyword || signature.names.includes(keyword) || new Bindings(template).of("salt").length > 0)
      continue;
    const advice = didYouMean(
      nearestNames(keyword, signature.names),
      `It takes ${signature.names.join(", ") || "none"}`,
    );
    const message = `\`${name}\` has no parameter \`${keyword}\`, so the file does not render. ${advice}`;
    checker.report({ code: "unknown-argument", severity: "error", at: { path, start }, message });
  }
}

/** `pillar.get('a:b')` is Python's own `get`, which knows nothing of paths. */
function checkColonKey(checker: Checker, path: string, template: Template, node: Of<"Call" | "Item">): void {
  const key = node.type === "Item" ? node.key : node.args[0]?.value;
  if (key?.type !== "Literal" || typeof key.value !== "string" || !/^[\w.-]+(?::[\w.-]+)+$/.test(key.value))
    return;
  const [owner = "", ...rest] = namePath(node.type === "Item" ? node.object : node.callee) ?? [];
  if (!["pillar", "grains"].includes(owner) || rest.join() !== (node.type === "Item" ? "" : "get")) return;
  const { source } = template;
  const isSpelt = (): boolean => checker.index.keysWithColons().includes(key.value as string);
  if (new Bindings(template).at(owner, node.start).bindings.length > 0 || isSpelt()) return;
  const given = node.type === "Item" ? [key] : node.args;
  // Salt's `get` has another default than Python's.
  const args = [
    ...given.map(({ start, end }) => source.slice(start, end)),
    ...(node.type === "Call" && given.length === 1 ? ["None"] : []),
  ];
  const code = `salt['${owner}.get'](${args.join(", ")})`;
  const effect = node.type === "Item" ? "is undefined" : "always gives its default";
  checker.report({
    code: "colon-in-key",
    severity: "warning",
    at: { path, start: node.start },
    message: `this looks for one key that is named \`${key.value}\`, and so ${effect}. Write \`${code}\``,
    fix:
      new Bindings(template).of("salt").length > 0
        ? undefined
        : {
            kind: "expression",
            span: { start: node.start, end: node.end },
            code,
            description: `look ${key.value} up as a path`,
            unsafe: "minions that have the key would start to get its value",
          },
  });
}
