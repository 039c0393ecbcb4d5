import {
  defineTransform,
  type Expression,
  edit,
  JinjaCode,
  methodCall,
  namePath,
} from "salt-codemod/internal";
import { needsList } from "./dict-views.ts";

const VIEW_METHOD = /^(?:iter|view)?(items|keys|values)$/;

export default defineTransform({
  name: "python2-dict-methods",
  summary: "Replace the dict methods of Python 2 in Jinja code",
  description:
    "Python 3 has no `iteritems()`, `iterkeys()`, `itervalues()` or `has_key()`, so a template that calls one " +
    "fails to render. Its `keys()`, `values()` and `items()` give views and not lists: this rule adds `| list` " +
    "where the result is indexed, added to, printed or serialized, or where a loop over it removes keys.",
  example: {
    command: "salt-codemod apply python2-dict-methods",
    before: "{% for name, user in users.iteritems() if user.has_key('home') %}\n{% endfor %}\n",
    after: "{% for name, user in users.items() if 'home' in user %}\n{% endfor %}\n",
  },
  limits: [
    "It follows a view through `set` within one file, but not into a macro or another file.",
    "It leaves a template whose `source` comes wholly from data, unless the name ends in `.jinja`, `.jinja2` or `.j2`. `unclaimed-templates` reports those.",
  ],
  since: "3001",
  files: (path, tree) => tree.index.isRendered(path),
  prefilter: /(?:items|keys|values|has_key)(?:["']\s*\])?\s*\(/,
  file(document, { change, warn }) {
    const code = JinjaCode.of(document);
    for (const expression of code.expressions) {
      const call = methodCall(expression) ?? subscriptedCall(expression);
      if (!call || isModule(code, call.object)) continue;
      const { object, name, args } = call;
      const dict = code.textOf(object);
      const parent = code.parentOf(expression);
      const [key] = args;
      if (name === "has_key" && key && args.length === 1 && !key.keyword && !key.spread) {
        const isNegated = parent?.type === "Unary" && parent.operator === "not";
        const test = `${operand(code, key.value)} ${isNegated ? "not in" : "in"} ${dict}`;
        change(
          "replace has_key() with in",
          edit.replaceExpression(document, isNegated ? parent : call, test),
        );
      }
      const method = args.length === 0 && VIEW_METHOD.exec(name)?.[1];
      if (!method) continue;
      const step = nextCallOn(code, expression);
      if (step && method !== name) {
        change(
          `take the first of ${method}()`,
          edit.replaceExpression(document, step, `(${dict}.${method}() | list)[0]`),
        );
      } else if (name.startsWith("iter") && isSteppedLater(code, expression)) {
        const message = `Python 3 has neither \`${name}()\` nor the \`next()\` that is called on its result. Use \`${method}() | list\`, and index that`;
        warn(code.placeOf(expression), "python2-iterator", message);
      } else if (needsList(code, expression, object)) {
        const list = `${dict}.${method}() | list`;
        const isSubscripted = parent?.start === call.start && ["Item", "Attribute"].includes(parent.type);
        change(`make a list of ${name}()`, code.replaceValue(call, isSubscripted ? `(${list})` : list));
      } else if (method !== name) {
        change(
          `replace ${name}() with ${method}()`,
          edit.replaceExpression(document, call.callee, `${dict}.${method}`),
        );
      }
    }
  },
});

/** The call `value.next()`, if that is what becomes of a value. */
function nextCallOn(code: JinjaCode, value: Expression): Expression | undefined {
  const method = code.parentOf(value);
  const call = method?.type === "Attribute" && method.name === "next" ? code.parentOf(method) : undefined;
  return call && methodCall(call)?.name === "next" ? call : undefined;
}

/** Whether an iterator goes into a variable on which `next()` is called. */
function isSteppedLater(code: JinjaCode, iterator: Expression): boolean {
  const node = code.nodeOf(iterator);
  return (
    node?.type === "Set" &&
    node.target.type === "Name" &&
    code.usesOf(node.target.name).some((use) => nextCallOn(code, use))
  );
}

/** Jinja falls back on the method for `d['iteritems']()`. A dict may well have an entry `items`, so that is left. */
function subscriptedCall(node: Expression): ReturnType<typeof methodCall> {
  if (node.type !== "Call" || node.callee.type !== "Item" || node.callee.key.type !== "Literal")
    return undefined;
  const name = String(node.callee.key.value);
  return /^(?:iter|view|has_key$)/.test(name) ? { ...node, object: node.callee.object, name } : undefined;
}

/** `salt.pillar.items()` and an imported file's macros are functions of their own, not methods of a dict. */
function isModule(code: JinjaCode, object: Expression): boolean {
  const [root = "", ...rest] = namePath(object) ?? [];
  if (rest.length > 0) return root === "salt" && rest.length === 1;
  return code.bindersOf(root).some((node) => node.type === "Import" && node.tag.name === "import");
}

/** JinjaCode that can stand to the left of `in`. */
function operand(code: JinjaCode, value: Expression): string {
  const bindsLoosely =
    ["Compare", "Conditional", "Test"].includes(value.type) ||
    ("operator" in value && ["and", "or", "not"].includes(value.operator));
  return bindsLoosely ? `(${code.textOf(value)})` : code.textOf(value);
}
