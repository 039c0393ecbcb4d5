import { pathToFileURL } from "node:url";
import manifest from "../../package.json" with { type: "json" };
import type { Plan } from "../run/plan.ts";

const LEVELS = { info: "note", warning: "warning", error: "error" } as const;

/**
 * A SARIF 2.1.0 log, with a result for each change and each diagnostic. It offers no `fixes`: a viewer applies
 * those one at a time, and a change may need others. `described` has the summaries of rules, by ID.
 */
export function sarifReport(
  plan: Pick<Plan, "root" | "files" | "steps" | "diagnostics">,
  described: ReadonlyMap<string, string> = new Map(),
): object {
  const rules = new Map<string, string>();
  const summaries = new Map(plan.steps.map(({ transform, summary }) => [transform, summary]));

  const changes = plan.files.flatMap(({ path, from = path, changes }) =>
    changes.map(({ line, transform, message }) => {
      rules.set(transform, summaries.get(transform) ?? transform);
      return result(transform, "warning", message, from, { startLine: line });
    }),
  );
  const diagnostics = plan.diagnostics.map(({ path, line, column, severity, code, transform, message }) => {
    const rule = `${transform}/${code}`;
    rules.set(rule, described.get(rule) ?? `${transform}: ${code.replaceAll("-", " ")}`);
    return result(rule, LEVELS[severity], message, path, { startLine: line, startColumn: column });
  });

  const driver = {
    name: manifest.name,
    version: manifest.version,
    rules: [...rules].map(([id, text]) => ({ id, shortDescription: { text: literal(text) } })),
  };
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver },
        originalUriBaseIds: { SRCROOT: { uri: pathToFileURL(`${plan.root}/`).href } },
        columnKind: "utf16CodeUnits",
        results: [...changes, ...diagnostics],
      },
    ],
  };
}

function result(ruleId: string, level: string, text: string, path: string, region: object): object {
  const artifactLocation = { uri: path.split("/").map(encodeURIComponent).join("/"), uriBaseId: "SRCROOT" };
  return {
    ruleId,
    level,
    message: { text: literal(text) },
    locations: [{ physicalLocation: { artifactLocation, ...(path !== "." && { region }) } }],
  };
}

/** In a SARIF message, braces mark placeholders and `[text](target)` is a link. */
function literal(text: string): string {
  return text.replace(/[{}]/g, "$&$&").replaceAll("](", "] (");
}
