import { yamlString } from "../edit/quote.ts";
import { isPlainName } from "../jinja/quote.ts";
import { pillarEntries } from "../model/keys/pillar-entries.ts";
import { hasPillarValue } from "../model/occurrences/subjects.ts";
import { customModules } from "../model/tree/custom-modules.ts";
import type { SaltTree } from "../model/tree/tree.ts";
import { GAP } from "../salt/globs.ts";
import { REQUISITE_KEYWORDS } from "../salt/requisites.ts";
import { GLOBAL_ARGUMENTS } from "../salt/signature.ts";
import { type Loader, vocabularyOf } from "../salt/vocabulary.ts";
import type { Wanted } from "./cursor.ts";
import { signatureOf } from "./signatures.ts";

/** The names that could be typed in a file, the likeliest first. */
export function completionsOf(tree: SaltTree, path: string, wanted: Wanted): string[] {
  return [...new Set(namesFor(tree, path, wanted))];
}

function namesFor(tree: SaltTree, path: string, wanted: Wanted): readonly string[] {
  const inPillar = tree.pillarRootOf(path) !== undefined;
  const served = (): string[] =>
    tree.paths.filter((each) => (tree.pillarRootOf(each) !== undefined) === inPillar);
  switch (wanted.kind) {
    case "state-function":
      return inPillar ? [] : functionsOf(tree, "states");
    case "short-function":
      return [
        ...namesFor(tree, path, { kind: "state-function" }).flatMap((name) =>
          name.startsWith(`${wanted.module}.`) ? name.slice(wanted.module.length + 1) : [],
        ),
        // An `extend` needs no function.
        ...REQUISITE_KEYWORDS,
      ];
    case "module-function":
      return functionsOf(tree, "modules");
    case "argument":
      return [
        ...(signatureOf(tree, "states", wanted.function)?.names ?? []),
        ...REQUISITE_KEYWORDS,
        ...GLOBAL_ARGUMENTS,
      ];
    case "sls":
      return served().flatMap((each) => (tree.roleOf(each) === "top" ? [] : (tree.slsNameOf(each) ?? [])));
    case "file":
      return served().flatMap((each) => tree.locationOf(each) ?? []);
    case "target": {
      const { index } = tree;
      const near = index.runs.below(path);
      const states = index.renders.flatMap((render) => render.states).filter(({ inExtend }) => !inExtend);
      return [...states.filter(({ render }) => near.has(render.path)), ...states].flatMap(
        ({ id, module }) => {
          if (id?.known === undefined || module === undefined || hasPillarValue(tree, id)) return [];
          return wanted.module === undefined
            ? `${module}: ${yamlString(id.known)}`
            : [module, "id"].includes(wanted.module)
              ? yamlString(id.known)
              : [];
        },
      );
    }
    case "key": {
      const { parents, isAttribute } = wanted;
      return pillarEntries(tree).entries.flatMap(({ parts }) => {
        const [name = GAP, deeper] = parts.slice(parents.length);
        return deeper === undefined &&
          !name.includes(GAP) &&
          (!isAttribute || isPlainName(name)) &&
          parents.every((part, index) => part === parts[index])
          ? name
          : [];
      });
    }
  }
}

function functionsOf(tree: SaltTree, loader: Loader): string[] {
  const own = customModules(tree).filter((module) => module.loader === loader);
  return [
    ...own.flatMap(({ name, functions }) => [...functions.keys()].map((each) => `${name}.${each}`)),
    ...vocabularyOf(tree.checkSettings.salt).functions(loader),
  ];
}
