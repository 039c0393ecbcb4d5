import { once } from "../base/maps.ts";
import type { YamlNode } from "../document/node.ts";
import { Argument } from "../salt/argument.ts";
import type { StateCall } from "../salt/call.ts";
import type { GivenArgument } from "./arguments.ts";
import { siteKey } from "./text.ts";
import type { SaltTree } from "./tree.ts";

/** A call whose `args` also have what macros, fragments, aliases and its caller print into it. */
export function wholeCall(call: StateCall, tree: SaltTree): StateCall {
  const model = tree.index.arguments;
  const given = once(() => [
    ...new Map(model.printedFor(call).map((each) => [`${each.via} ${siteKey(each)}`, each])).values(),
  ]);
  const nodeOf = ({ path, start }: GivenArgument): YamlNode | undefined =>
    (path === call.path ? call.document : tree.document(path)).sectionAt(start)?.content.entryAt(start);
  const isEditable = (each: GivenArgument): boolean =>
    each.via !== "data" && !each.isUnderNames && nodeOf(each)?.parents[0] !== undefined;
  return call.within({
    printed: (whole) =>
      given()
        .filter(isEditable)
        .map((each) => {
          const node = nodeOf(each) as YamlNode;
          return new Argument(whole, node.parents[0] as YamlNode, node, () => model.usersOf(each));
        }),
    alwaysHas: (name) => model.statesAt(call).every((state) => state.alwaysHas(name)),
    hidden(own) {
      const isHidden = model.hiddenFrom(call).length > 0 || !given().every(isEditable);
      return !isHidden ? [] : own.length > 0 ? own : [call.node];
    },
  });
}
