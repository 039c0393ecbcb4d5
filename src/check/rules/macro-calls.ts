import { nearestNames } from "../../base/suggest.ts";
import { type Bindings, bindingsIn } from "../../jinja/scopes.ts";
import { spansOver } from "../../jinja/source.ts";
import { needsValue } from "../../jinja/undefined.ts";
import type { MacroCall } from "../../model/render/render.ts";
import type { Checker } from "../checker.ts";
import { didYouMean } from "../finding.ts";

export function checkMacroCalls(checker: Checker): void {
  for (const trace of checker.renders.flatMap((render) => render.trace.parts)) {
    for (const each of trace.macroCalls.values()) {
      const { path, call, macro } = each;
      const fault = macro.block.tag.name === "macro" && faultOf(each, () => bindingsIn(macro.file.template));
      if (!fault) continue;
      const where = checker.place({ path: macro.file.path, start: macro.block.start });
      checker.report({
        code: "macro-call",
        severity: "error",
        at: { path, start: call.start },
        message: `the file does not render, since the macro \`${macro.name}\` at ${where} ${fault}`,
      });
    }
  }
}

function faultOf(
  { call: { args }, macro: { block, file }, hasCaller }: MacroCall,
  bindings: () => Bindings,
): string | undefined {
  const { parameters, tag } = block;
  const readsOf = (name: string): readonly { start: number; end: number }[] =>
    spansOver(bindings().readsOf(name), block);
  const positional = args.filter(({ keyword, spread }) => !keyword && !spread).length;
  const keywords = args.flatMap(({ keyword }) => keyword ?? []);
  if (positional > parameters.length && readsOf("varargs").length === 0)
    return `takes at most ${parameters.length} ${parameters.length === 1 ? "argument" : "arguments"}, and is given ${positional}. Remove the others`;
  const stray = keywords.find((name) => name !== "caller" && parameters.indexOf(name) < positional);
  if (stray && readsOf("kwargs").length === 0)
    return parameters.includes(stray)
      ? `is given \`${stray}\` twice. Remove one`
      : `has no parameter \`${stray}\`. ${didYouMean(nearestNames(stray, parameters), `It takes ${parameters.join(", ") || "none"}`)}`;
  if (
    hasCaller &&
    !parameters.includes("caller") &&
    readsOf("caller").length === 0 &&
    readsOf("kwargs").length === 0
  )
    return "does not use `caller()`. Call it with `{{ }}`";
  if (args.some(({ spread }) => spread)) return undefined;
  const required = parameters.slice(positional, parameters.length - tag.expressions.length);
  const missing = [...required, ...(hasCaller ? [] : ["caller"])].filter((name) => !keywords.includes(name));
  // An argument that is not given is undefined, which fails only once its value is needed.
  const isNeeded = (name: string): boolean => {
    if (!file.template.source.includes(name, tag.end) || (name === "caller" && parameters.includes(name)))
      return false;
    const always = block.body.flatMap((node) =>
      "arms" in node ? (node.arms[0]?.test ?? []) : node.type === "Scope" ? [] : node,
    );
    return readsOf(name).some(
      (read) =>
        always.some(({ start, end }) => start <= read.start && read.end <= end) &&
        bindings().at(name, read.start).bindings[0]?.node === block &&
        needsValue(file.template, read.start),
    );
  };
  const name = missing.find(isNeeded);
  return (
    name &&
    (name === "caller"
      ? "needs a body. Call it with `{% call %}`"
      : `needs \`${name}\`. Give it that argument`)
  );
}
