import {
  type Expression,
  type JinjaCode,
  methodCall,
  type TemplateNode,
  ungrouped,
} from "salt-codemod/internal";

/** Filters that fail on a dict view, or print it as `dict_keys([...])`. */
const PRINTING_FILTERS = new Set(["json", "tojson", "yaml", "yaml_encode", "python", "string", "pprint"]);
const LIST_FILTERS = new Set(["random", "union"]);
const LIST_METHODS = new Set("append count extend index insert pop remove reverse sort".split(" "));
const REMOVING_METHODS = new Set(["pop", "popitem", "clear", "__delitem__"]);

/** Whether what becomes of a value works on a list, as Python 2 gave, and not on a dict view. */
export function needsList(code: JinjaCode, view: Expression, dict: Expression): boolean {
  const followed = new Set<string>();

  function needs(value: Expression, isNested: boolean): boolean {
    const parent = code.parentOf(value);
    if (!parent) return tagNeeds(code.nodeOf(value), isNested);
    const is = (part: Expression | undefined): boolean => part !== undefined && ungrouped(part) === value;
    switch (parent.type) {
      case "Item":
        return !isNested && is(parent.object);
      case "Attribute":
        return !isNested && LIST_METHODS.has(parent.name);
      case "List":
      case "Tuple":
      case "Dict":
        return needs(parent, true);
      case "Conditional":
        return !is(parent.test) && needs(parent, isNested);
      case "Compare":
        return [parent.left, ...parent.comparisons.map(({ right }) => right)].some(
          (side) =>
            side.type === "List" && parent.comparisons.every(({ operator }) => operator.endsWith("=")),
        );
      case "Binary":
        if (parent.operator === "or" || parent.operator === "and") return needs(parent, isNested);
        return parent.operator === "~" || (!isNested && ["+", "*"].includes(parent.operator));
      case "Filter":
        if (parent.name === "default" || parent.name === "d") return needs(parent, isNested);
        return PRINTING_FILTERS.has(parent.name) || (!isNested && LIST_FILTERS.has(parent.name));
      default:
        return false;
    }
  }

  function tagNeeds(node: TemplateNode | undefined, isNested: boolean): boolean {
    if (node?.type === "For") return !isNested && removesKeys(code, node, dict);
    if (node?.type !== "Set") return node?.type === "Output";
    const { target } = node;
    if (target.type !== "Name" || followed.has(target.name)) return false;
    followed.add(target.name);
    return code.usesOf(target.name).some((use) => needs(use, isNested));
  }

  return needs(view, false);
}

function removesKeys(code: JinjaCode, loop: TemplateNode, dict: Expression): boolean {
  return code.expressionsIn(loop).some((expression) => {
    const call = methodCall(expression);
    return call && REMOVING_METHODS.has(call.name) && code.textOf(call.object) === code.textOf(dict);
  });
}
