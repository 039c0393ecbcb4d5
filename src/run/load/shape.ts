import type { Edit } from "../../salt/edit.ts";
import { UsageError } from "../../transform/diagnostic.ts";
import type { OptionSpec } from "../../transform/options.ts";
import type { Transform, TransformContext } from "../../transform/transform.ts";
import { messageOf } from "../write/error.ts";
import { blamingCaller } from "./misuse.ts";

const VISITORS = ["file", "scan", "plan"] as const;
const OTHER_HOOKS = ["check", "select", "prefilter", "mentions", "files", "usesRule", "epilogue"] as const;
const OPTION_TYPES: readonly OptionSpec["type"][] = ["string", "number", "boolean", "list", "path"];

/** A user's file is loaded with no type check, so its mistakes are caught here and put down to it. */
export function checkedTransform(exported: unknown, file: string, shown: string): Transform {
  const transform: Transform = Object(exported);
  const problem = problemWith(transform);
  if (problem) throw new UsageError(`${shown}: ${problem}`);

  // The planner does the same for the visitors, and adds the file that they were given.
  const guarded = OTHER_HOOKS.flatMap((name) => {
    const hook = transform[name];
    if (typeof hook !== "function") return [];
    const run = (...args: unknown[]): unknown => {
      try {
        return blamingCaller(file, shown, () => Reflect.apply(hook, transform, args));
      } catch (error) {
        if (error instanceof UsageError) throw error;
        const where = name === "files" ? `on ${args[0]}` : `in ${name}()`;
        throw new UsageError(`${transform.name} failed ${where}: ${messageOf(error)}`, { cause: error });
      }
    };
    return [[name, run]];
  });
  const visitors = VISITORS.flatMap((name) => {
    const hook = transform[name];
    const run = (subject: unknown, context: TransformContext): unknown =>
      hook &&
      blamingCaller(file, shown, () =>
        Reflect.apply(hook, transform, [subject, withCheckedAnswers(context)]),
      );
    return hook ? [[name, run]] : [];
  });
  return { ...transform, ...Object.fromEntries([...guarded, ...visitors]) };
}

function withCheckedAnswers(context: TransformContext): TransformContext {
  const checked =
    (name: "info" | "warn" | "refuse"): TransformContext["info"] =>
    (at, code, message) => {
      if (![at?.path, code, message].every(isText))
        throw new TypeError(
          `${name}() takes a place, a code and a message, as in ${name}(call, "no-owner", "...")`,
        );
      context[name](at, code, message);
    };
  return {
    ...context,
    info: checked("info"),
    warn: checked("warn"),
    refuse: checked("refuse"),
    change(description, edits, settings) {
      if (!isText(description) || ![edits].flat().every((edit) => edit?.operation))
        throw new TypeError(
          'change() takes a description and edits, as in change("add mode", call.addArg(...))',
        );
      if (![edits].flat().every(hasTexts))
        throw new TypeError("change() was given an edit whose path or text is not a string");
      context.change(description, edits, settings);
    },
  };
}

/** The edits to whole files use their arguments only once the hook is over. */
const hasTexts = ({ path, operation }: Edit): boolean =>
  isText(path) &&
  (operation.kind !== "create" || typeof operation.text === "string") &&
  (operation.kind !== "move" || isText(operation.to));

function problemWith(transform: Transform): string | undefined {
  if (!transform.rules && !VISITORS.some((name) => typeof transform[name] === "function")) {
    return (
      "its default export must be defineTransform({ ... }) with a file, scan or plan function, " +
      "or a function of (file, api, options). `salt-codemod new` writes one to start from"
    );
  }
  const missing = (["name", "summary"] as const).find((key) => !isText(transform[key]));
  if (missing) return `the transform needs a ${missing}`;
  const waits = [...VISITORS, ...OTHER_HOOKS].find(
    (name) => transform[name]?.constructor.name === "AsyncFunction",
  );
  if (waits) return `${waits} cannot be async. Await what it needs at the top of the file`;

  const { select } = transform;
  if (select && typeof select !== "function" && !isText(select.function))
    return 'select needs a function, as in { function: "file.*" }';
  for (const name of ["prefilter", "mentions"] as const) {
    const given = transform[name];
    if (given && typeof given !== "function" && !(given instanceof RegExp && !/[gy]/.test(given.flags)))
      return `${name} must be a regular expression, without the g or y flag`;
  }
  for (const [name, spec] of Object.entries(transform.options ?? {})) {
    if (!/^[a-z][a-zA-Z\d]*$/.test(name))
      return `the option ${name} needs a name in camel case: pingTimeout becomes --ping-timeout`;
    if (!OPTION_TYPES.includes(spec?.type) || !isText(spec.description))
      return `the option ${name} needs a description, and a type out of ${OPTION_TYPES.join(", ")}`;
  }
  return undefined;
}

function isText(value: unknown): boolean {
  return typeof value === "string" && value !== "";
}
