import type { Render } from "../../model/render/render.ts";
import type { DataNode } from "../../model/values/node.ts";
import { printedNumber } from "../../salt/scalars.ts";
import type { Checker } from "../checker.ts";

/** Where `4.20` is not the same as `4.2`. */
const VERSION_KEY = /version|release|^(?:pkgs|rev|tag|branch)$/i;
/** Where `0644` is written out as text. Salt's own `mode` and `umask` read the digits as octal, with or without the zero. */
const TEXT_KEY = /^(?:contents|text|content|repl|value|password|rev|version)$/;

/** Reports a number without quotes that loads as another text than it is written in. */
export function checkValue(checker: Checker, render: Render, node: DataNode): void {
  for (const { source, style, start } of node.written) {
    const printed = style === "plain" && !node.summary?.tag ? printedNumber(source) : undefined;
    if (printed === undefined || printed === source || !matters(node, source)) continue;
    const base = source.includes(":") ? " in base 60" : "";
    checker.report(
      {
        code: "changed-value",
        severity: "warning",
        at: { path: node.path, start },
        message: `YAML reads \`${source}\` as a number${base}, so Salt gets \`${printed}\`. Write \`'${source}'\``,
        fix: {
          kind: "quote",
          start,
          description: `put ${source} in quotes`,
          unsafe: isVersionArgument(render, node) ? undefined : "what reads it may need a number",
        },
      },
      render,
    );
  }
}

/** Whether it goes straight to a state function as a version, so that no Jinja computes with it. */
function isVersionArgument({ states }: Render, node: DataNode): boolean {
  const list = node.parent?.parent;
  const argument = list?.name === "pkgs" ? list : VERSION_KEY.test(node.name ?? "") ? node : undefined;
  return (
    argument !== undefined &&
    states.some((state) => state.function?.startsWith("file.") === false && state.args().includes(argument))
  );
}

function matters(node: DataNode, source: string): boolean {
  if (source.includes(":")) return true;
  const key = node.name ?? node.parent?.name ?? "";
  const list = node.parent?.kind === "item" ? node.parent.parent?.name : node.parent?.name;
  if (source.includes(".")) return VERSION_KEY.test(key) || list === "pkgs";
  // Some file states take the number 0 for no mode at all.
  return (
    TEXT_KEY.test(key) ||
    (/^(?:dir_|file_)?mode$/.test(key) && (Number(source) === 0 || list === "context" || list === "defaults"))
  );
}
