import { defineTransform, type State, yamlString } from "salt-codemod/transform";

type Fact = { kind: "home"; user: string; home: string } | { kind: "manages-files"; path: string };

/** What a state acts on, if the tree decides that. */
function nameOf(state: State): string | undefined {
  const [only, other] = state.isNamedById ? [state.id, ...state.names] : state.names;
  return other || state.hiddenArguments.length > 0 ? undefined : only?.known;
}

export default defineTransform({
  name: "home-owners",
  summary: "Give each file in a home folder to that home's user",
  select: { function: "{user.present,file.managed}" },

  scan(document, { index }): Fact[] {
    return document.selected.flatMap((call): Fact[] => {
      if (call.function === "file.managed") return [{ kind: "manages-files", path: document.path }];
      return index.statesAt(call).flatMap((state): Fact[] => {
        const user = nameOf(state);
        const [home, other] = state.args("home").flatMap(({ scalars }) => scalars);
        return user && home?.known && !other && state.alwaysHas("home")
          ? [{ kind: "home", user, home: home.known }]
          : [];
      });
    });
  },

  plan(facts, { tree, index, isTarget, change, warn, refuse }) {
    const homes = facts.filter((fact) => fact.kind === "home");
    const paths = new Set(facts.flatMap((fact) => (fact.kind === "manages-files" ? [fact.path] : [])));
    for (const call of [...paths].filter(isTarget).flatMap((path) => tree.document(path).calls)) {
      if (call.function !== "file.managed") continue;
      const states = index.statesAt(call);
      if (states.some((state) => state.args("user").length > 0)) continue;
      const [name] = states.map(nameOf);
      const [user, rival] = new Set(
        homes.filter(({ home }) => name?.startsWith(`${home}/`)).map(({ user }) => user),
      );
      if (name === undefined || states.length > 1)
        warn(call, "unknown-path", `Jinja decides where ${call.id} goes. Check its owner`);
      else if (rival) refuse(call, "shared-home", `${user} and ${rival} share this home. Choose one by hand`);
      else if (user) change(`give ${name} to ${user}`, call.addArg("user", yamlString(user)));
    }
  },
});
