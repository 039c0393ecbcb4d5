// Whether an expression can be evaluated a second time, with the same result and no further effect.
import { memoized } from "../../base/maps.ts";
import { methodCall } from "../../jinja/access.ts";
import type { Expression, Scope, Span } from "../../jinja/ast.ts";
import { holds } from "../../jinja/source.ts";
import { namesIn, walkExpression } from "../../jinja/walk.ts";
import { saltFunctionOf } from "../../salt/salt-function.ts";
import type { Macro } from "../render/frame.ts";
import { valuesIn } from "../render/observed.ts";
import { perTree } from "../tree/per-tree.ts";
import type { SaltTree } from "../tree/tree.ts";
import { lookUp } from "../values/collections.ts";
import { knownText } from "../values/text.ts";
import { type Mutation, mutationsIn } from "./mutations.ts";

/** The filters that draw a random value, read the clock or ask the network. */
const VARYING_FILTER =
  /^(?:random(?:_\w+)?|rand_str|shuffle|gen_mac|strftime|date_format|http_query|dns_check)$/;
/** The functions of Salt that are known to give the same again. Any other may not. */
const STEADY_FUNCTION =
  /^(?:(?:pillar|grains|config|mine|defaults|slsutil|match|hashutil|log)\.(?!set|append|remove|del|send|flush|render)\w+|file\.(?:join|basename|dirname|normpath|\w+_exists)|environ\.(?:get|items?)|(?:user|group)\.info|test\.echo|network\.(?:get_hostname|get_fqdn|ip_addrs6?))$/;
const STEADY_GLOBAL = /^(?:range|dict|odict|namespace|ifelse|raise)$/;

const mutationsOf = perTree((tree) => memoized((path: string) => mutationsIn(tree, tree.document(path))));
const valuesOf = perTree((tree) => memoized((path: string) => valuesIn(tree, path)));

/**
 * Whether the expressions in a span of a file would give the same, and change nothing, if they were evaluated again
 * anywhere in `scope`. It follows the macros that they call.
 */
export function isRepeatable(tree: SaltTree, path: string, span: Span, scope: Span): boolean {
  const roots = expressionsIn(tree, path, span);
  const names = new Set(roots.flatMap(namesIn));
  const interferes = ({ tag, changed }: Mutation): boolean =>
    holds(span, tag) || (holds(scope, tag) && changed.some(({ name }) => name !== "salt" && names.has(name)));
  return (
    roots.length === 0 || (!mutationsOf(tree)(path).some(interferes) && areSteady(tree, path, roots, []))
  );
}

const expressionsIn = (tree: SaltTree, path: string, span: Span): Expression[] =>
  tree.document(path).template.tags.flatMap((tag) => (holds(span, tag) ? tag.expressions : []));

function areSteady(
  tree: SaltTree,
  path: string,
  roots: readonly Expression[],
  running: readonly Scope[],
): boolean {
  const isSteady = (part: Expression): boolean => {
    if (part.type === "Filter") {
      // `map` takes a filter by its name.
      const mapped = part.name === "map" ? part.args[0]?.value : undefined;
      return !VARYING_FILTER.test(mapped?.type === "Literal" ? String(mapped.value) : part.name);
    }
    if (part.type !== "Call") return true;
    const called = saltFunctionOf(part);
    if (called !== undefined) return STEADY_FUNCTION.test(called);
    const method = methodCall(part);
    const values = valuesOf(tree)(path);
    const targets = method ? lookUp(values(method.object), knownText(method.name)) : values(part.callee);
    return targets.every((target) => {
      if (target.kind === "macro") return isSteadyMacro(tree, target, running);
      // As after `set get = pillar.get`.
      if ("path" in target && target.path.at(-1) === "get") return true;
      if (target.kind === "function") return STEADY_FUNCTION.test(target.name);
      // What else can be called by a name, such as a `joiner`, may keep count.
      return method !== undefined || (part.callee.type === "Name" && STEADY_GLOBAL.test(part.callee.name));
    });
  };
  let result = true;
  for (const root of roots)
    walkExpression(root, (part) => {
      result &&= isSteady(part);
    });
  return result;
}

function isSteadyMacro(tree: SaltTree, { block, file: { path } }: Macro, running: readonly Scope[]): boolean {
  if (running.includes(block)) return true;
  const { bindings, template } = tree.document(path);
  // A macro may change a list or a mapping that it has made itself.
  const isMadeInside = ({ name, start }: Mutation["changed"][number]): boolean => {
    const givers = bindings.at(name, start).bindings;
    return (
      givers.length > 0 &&
      givers.every(({ node }) => node.type === "Set" && holds(block, node) && makes(node.value))
    );
  };
  return (
    !template.tags.some((tag) => tag.name === "include" && holds(block, tag)) &&
    mutationsOf(tree)(path).every(({ tag, changed }) => !holds(block, tag) || changed.every(isMadeInside)) &&
    areSteady(tree, path, expressionsIn(tree, path, block), [...running, block])
  );
}

const makes = (value: Expression): boolean =>
  value.type === "List" ||
  value.type === "Dict" ||
  (value.type === "Call" && value.callee.type === "Name" && STEADY_GLOBAL.test(value.callee.name));
