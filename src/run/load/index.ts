import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import { suggestion } from "../../base/suggest.ts";
import { UsageError } from "../../transform/diagnostic.ts";
import { resolveOptions } from "../../transform/options.ts";
import type { Transform } from "../../transform/transform.ts";
import type { Step } from "../planner.ts";
import type { ProjectFile } from "../project-file.ts";
import { readOptions } from "./options.ts";
import { readRecipe } from "./recipe.ts";
import type { Setting } from "./settings-file.ts";

interface LoadSettings {
  /** Where a relative path starts. */
  readonly cwd: string;
  readonly builtIns: Readonly<Record<string, () => Promise<Transform>>>;
}

/** A transform or a recipe, loaded once for any number of trees. */
export interface LoadedSteps {
  /** Absent for a lone transform, which is the only step. */
  readonly recipe: { readonly name: string; readonly description: string | undefined } | undefined;
  /** With only the options that a recipe gives them. */
  readonly steps: readonly Step[];
  /** The steps for one tree. `given` options go over a recipe's, and those over the project file's. */
  stepsFor(project?: ProjectFile, given?: Readonly<Record<string, unknown>>): Step[];
}

interface LoadedStep extends Step {
  /** A built-in's name, or a file's real path. */
  readonly identity: string;
  /** Its line in a recipe. */
  readonly at?: Setting;
}

const RECIPE = /\.ya?ml$/i;
const MODULE = /\.[cm]?[jt]s$/;

/** Loads what `apply` is given: a built-in's name, or the path of a transform or a recipe. */
export async function loadSteps(what: string, settings: LoadSettings): Promise<LoadedSteps> {
  const { recipe, steps } = RECIPE.test(what)
    ? await loadRecipe(what, settings)
    : { recipe: undefined, steps: [await loadStep(what, settings)] };
  return {
    recipe,
    steps,
    stepsFor(project, given = {}) {
      const defaults = project ? defaultsIn(project, settings) : new Map<string, Setting>();
      return steps.map(({ transform, options: own, summary, identity, at }) => {
        const preset = defaults.get(identity);
        const options = { ...(preset && readOptions(preset, transform)), ...own, ...given };
        // The planner checks every step too, but knows no lines.
        if (at) checkAt(at, transform, options);
        return { transform, options, summary };
      });
    },
  };
}

async function loadRecipe(
  path: string,
  { cwd, builtIns }: LoadSettings,
): Promise<{ recipe: LoadedSteps["recipe"]; steps: LoadedStep[] }> {
  const file = existingFile(cwd, path);
  const { name = basename(path, extname(path)), description, steps: written } = readRecipe(file, path);
  const beside = { cwd: dirname(file), builtIns };
  const steps: LoadedStep[] = [];
  for (const { what, at, options, summary } of written) {
    const shown = resolve(what) === what ? what : join(dirname(path), what);
    const step = await loadStep(what, beside, shown).catch((error) => at.blame(error));
    steps.push({ ...step, at, summary, options: options && readOptions(options, step.transform) });
  }
  return { recipe: { name, description }, steps };
}

async function loadStep(what: string, settings: LoadSettings, shown = what): Promise<LoadedStep> {
  const identity = identify(what, settings);
  const builtIn = settings.builtIns[identity];
  if (builtIn) return { identity, transform: await builtIn() };
  const { loadTransformFile } = await import("./module.ts");
  return { identity, transform: await loadTransformFile(identity, shown) };
}

/** Finds the transform that a name or a path means, and runs none of it. */
function identify(what: string, { cwd, builtIns }: LoadSettings): string {
  if (Object.hasOwn(builtIns, what)) return what;
  if (MODULE.test(what)) return existingFile(cwd, what);
  if (RECIPE.test(what)) throw new UsageError(`${what} is a recipe, and only a transform can stand here`);
  const file = [".ts", ".js", ".mjs", ".yaml"]
    .map((ending) => what + ending)
    .find((path) => existsSync(resolve(cwd, path)));
  const help = "`salt-codemod list` shows the built-in ones, and a file must end in .ts, .js, .mjs or .yaml";
  const advice = file ? `Did you mean ${file}?` : suggestion(what, Object.keys(builtIns), help);
  throw new UsageError(`there is no transform named ${what}. ${advice}`);
}

function existingFile(cwd: string, path: string): string {
  const file = resolve(cwd, path);
  if (!existsSync(file) || !statSync(file).isFile()) throw new UsageError(`there is no file ${file}`);
  return realpathSync(file);
}

function defaultsIn({ root, options }: ProjectFile, { builtIns }: LoadSettings): Map<string, Setting> {
  return new Map(
    options.map((preset) => {
      try {
        return [identify(preset.name, { cwd: root, builtIns }), preset];
      } catch (error) {
        return preset.blame(error);
      }
    }),
  );
}

function checkAt(at: Setting, transform: Transform, options: Readonly<Record<string, unknown>>): void {
  try {
    const values = resolveOptions(transform.name, transform.options ?? {}, options);
    transform.check?.(values);
  } catch (error) {
    at.blame(error);
  }
}
