import core, { type Collection } from "jscodeshift";
import { type ArgumentNode, added, argumentNode, type CallNode } from "./nodes.ts";

const { Type, namedTypes } = core.types;

// Traversal follows only the fields that are declared.
const FIELDS = {
  StateArgument: { name: String, value: String },
  StateCall: { function: String, module: String, id: String, arguments: [Type.def("StateArgument")] },
  State: { id: String, calls: [Type.def("StateCall")] },
  SaltFile: { path: String, states: [Type.def("State")] },
};

for (const [name, fields] of Object.entries(FIELDS)) {
  const definition = Type.def(name).bases("Node");
  for (const [field, type] of Object.entries(fields)) definition.field(field, type);
  definition.finalize();
  // Collections look types up in a copy of the table that `finalize` fills.
  namedTypes[name] = definition.type;
}

type Editable = CallNode | ArgumentNode;

function each<Name extends Editable["type"]>(
  collection: Collection,
  method: string,
  types: readonly Name[],
  change: (node: Extract<Editable, { type: Name }>) => void,
): Collection {
  for (const node of collection.nodes() as Extract<Editable, { type: Name }>[]) {
    if (!types.includes(node.type))
      throw new TypeError(`${method}() is for ${types.join(" and ")}, not ${node.type}`);
    change(node);
  }
  return collection;
}

function addArg(call: CallNode, name: string, value: string): void {
  if (call.arguments.some((argument) => argument.name === name)) return;
  const argument = argumentNode({ name, value, conditions: call.conditions });
  added.add(argument);
  call.arguments.push(argument);
}

core.registerMethods({
  addArg(name: string, value: string) {
    return each(this, "addArg", ["StateCall"], (call) => addArg(call, name, value));
  },
  rename(to: string) {
    return each(this, "rename", ["StateCall", "StateArgument"], (node) => {
      if (node.type === "StateCall") node.function = to;
      else node.name = to;
    });
  },
  setValue(value: string) {
    return each(this, "setValue", ["StateArgument"], (argument) => {
      argument.value = value;
    });
  },
  addItem(value: string) {
    return each(this, "addItem", ["StateArgument"], (argument) => argument.addedItems.push(value));
  },
});

/** A `j` whose `parse` takes the place of jscodeshift's JavaScript parser. */
export function jscodeshiftWith(parse: (source: string) => { root: unknown; print(): string }): unknown {
  function j(input: unknown): Collection {
    if (typeof input !== "string") return Object.assign(core(input), { toSource: printsOnlyFiles });
    const draft = parse(input);
    // Every collection that comes from this one asks it to print.
    return Object.assign(core(draft.root), { toSource: () => draft.print() });
  }
  const types = Object.fromEntries(Object.keys(FIELDS).map((name) => [name, namedTypes[name]]));
  return new Proxy(Object.assign(j, types, { match: core.match, registerMethods: core.registerMethods }), {
    get(target, name) {
      // `find(undefined)` would silently find nothing.
      if (name in target || !/^[A-Z][a-z]/.test(String(name))) return Reflect.get(target, name);
      throw new TypeError(`there is no j.${String(name)}. The types are ${Object.keys(types).join(", ")}`);
    },
  });
}

function printsOnlyFiles(): never {
  throw new TypeError(
    "toSource() prints a whole file: call it on j(file.source), or on a collection found from that",
  );
}
