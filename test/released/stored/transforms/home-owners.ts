import { defineTransform, queryCalls, type StateCall, yamlString } from "salt-codemod/transform";

type Fact = { kind: "home"; user: string; home: string } | { kind: "manages-files"; path: string };

/** What a state acts on, unless Jinja has a say in it. */
function nameOf(call: StateCall): string | undefined {
  if (call.has("names") || call.hiddenArguments.length > 0) return undefined;
  if (!call.has("name")) return call.idPattern.length === 1 ? call.id : undefined;
  return certainly(call, "name");
}

/** An argument's value, if it is the same literal text in every branch. */
function certainly(call: StateCall, name: string): string | undefined {
  const [only, other] = call.args(name);
  return call.alwaysHas(name) && !other ? only?.literal : undefined;
}

export default defineTransform({
  name: "home-owners",
  summary: "Give each file in a home folder to that home's user",
  select: { function: "{user.present,file.managed}" },

  scan(document): Fact[] {
    return document.selected.flatMap((call): Fact[] => {
      if (call.function === "file.managed") return [{ kind: "manages-files", path: document.path }];
      const [user, home] = [nameOf(call), certainly(call, "home")];
      return user && home ? [{ kind: "home", user, home }] : [];
    });
  },

  plan(facts, { tree, isTarget, change, warn, refuse }) {
    const homes = facts.filter((fact) => fact.kind === "home");
    const paths = new Set(facts.flatMap((fact) => (fact.kind === "manages-files" ? [fact.path] : [])));
    for (const path of [...paths].filter(isTarget)) {
      for (const call of queryCalls(tree.document(path), { function: "file.managed" })) {
        if (call.has("user")) continue;
        const name = nameOf(call);
        const [user, rival] = new Set(
          homes.filter(({ home }) => name?.startsWith(`${home}/`)).map(({ user }) => user),
        );
        if (name === undefined)
          warn(call, "unknown-path", `Jinja decides where ${call.id} goes. Check its owner`);
        else if (rival)
          refuse(call, "shared-home", `${user} and ${rival} share this home. Choose one by hand`);
        else if (user) change(`give ${name} to ${user}`, call.addArg("user", yamlString(user)));
      }
    }
  },
});
