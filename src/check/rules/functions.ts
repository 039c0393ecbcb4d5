import { nearestNames } from "../../base/suggest.ts";
import { mayBeOverridden } from "../../model/states/amendments.ts";
import { customModules } from "../../model/tree/custom-modules.ts";
import extensions from "../../salt/data/extensions.json" with { type: "json" };
import { type Loader, Vocabulary } from "../../salt/vocabulary.ts";
import type { Checker } from "../checker.ts";
import { didYouMean, type Fix, type Place, respelling } from "../finding.ts";

const NOUNS = { states: "state", modules: "execution" } as const;
const EFFECTS = { states: "this state fails", modules: "the file does not render" } as const;

export function checkStateFunctions(checker: Checker): void {
  for (const render of checker.stateRenders) {
    for (const state of render.states) {
      const { function: name, path, start, end } = state;
      if (
        !name ||
        state.isDead ||
        checker.salt.hasFunction("states", name) ||
        mayBeOverridden(checker.tree, state)
      )
        continue;
      const source = checker.tree.read(path).slice(start, end);
      const written = (text: string): string => (source.includes(".") ? text : (text.split(".")[1] ?? ""));
      reportUnknownFunction(checker, "states", name, state, (near) =>
        respelling({ start, source }, written(name), near.map(written)),
      );
    }
  }
}

/** Reports a function that Salt lacks, unless the tree or the project file has it. */
export function reportUnknownFunction(
  checker: Checker,
  loader: Loader,
  name: string,
  at: Place,
  fixTo: (near: readonly string[]) => Fix | undefined,
): void {
  const { salt, saltName } = checker;
  const [module = "", short = ""] = name.split(".");
  const custom = customModules(checker.tree).filter((each) => each.loader === loader);
  const own = custom.filter((each) => each.name === module);
  if (
    checker.isExternal(name, module) ||
    own.some((each) => each.functions.has(short) || each.mayDefine(short))
  )
    return;
  const functionsOf = (each: string): string[] => [
    ...salt.functionsOf(loader, each),
    ...custom.flatMap(({ name, functions }) => (name === each ? [...functions.keys()] : [])),
  ];
  if (own.length > 0 || salt.functionsOf(loader, module).length > 0) {
    // `uninstalled` is no slip for its opposite.
    const near = nearestNames(
      short,
      functionsOf(module).filter((each) => short !== `un${each}` && each !== `un${short}`),
    ).map((each) => `${module}.${each}`);
    const owner = own[0] && salt.functionsOf(loader, module).length === 0 ? own[0].path : saltName;
    const message = `${owner} has no ${NOUNS[loader]} function \`${name}\`, so ${EFFECTS[loader]}. ${didYouMean(near, "Check its name")}`;
    // In the tree's own module, a near name may as well be another function, and this one gone.
    const isSlip =
      own.length === 0 &&
      nearestNames(short, functionsOf(module), 1).length === 1 &&
      !ANY_RELEASE.hasFunction(loader, name);
    checker.report({
      code: "unknown-function",
      severity: "error",
      at,
      message,
      fix: isSlip ? fixTo(near) : undefined,
    });
    return;
  }
  const hasLeft = ANY_RELEASE.functionsOf(loader, module).length > 0;
  const modules = hasLeft ? [] : [...salt.modules(loader), ...custom.map((each) => each.name)];
  const near = nearestNames(module, modules, 1)
    .filter((each) => functionsOf(each).includes(short))
    .map((each) => `${each}.${short}`);
  const lack = `neither ${saltName} nor this tree has the ${NOUNS[loader]} module \`${module}\``;
  if (near.length > 0) {
    checker.report({
      code: "unknown-function",
      severity: "warning",
      at,
      message: `${lack}, so ${EFFECTS[loader]}. ${didYouMean(near, "")}`,
    });
    return;
  }
  const table: Record<string, Partial<Record<string, string>>> = extensions;
  const extension = Object.keys(table).find((each) => table[each]?.[loader]?.split(" ").includes(module));
  checker.reportExternal(at, module, extension ? `${lack}. The extension ${extension} has it` : lack);
}

const ANY_RELEASE = new Vocabulary();
