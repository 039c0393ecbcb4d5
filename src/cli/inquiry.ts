import { relative } from "node:path";
import type { Subject } from "../model/occurrences/subjects.ts";
import { UNUSED_KINDS } from "../model/unused/unused.ts";
import { renderDot, renderMermaid } from "../report/graph.ts";
import { renderOccurrences, renderUnused } from "../report/listings.ts";
import { count, printableJson, visible } from "../report/words.ts";
import { within } from "../run/disk/root.ts";
import { Inquiry } from "../run/inquiry.ts";
import type { FileStore } from "../run/store.ts";
import { UsageError } from "../transform/diagnostic.ts";
import { kindsFrom } from "../transform/unused.ts";
import { EXIT } from "./exit.ts";
import type { GraphFlags } from "./graph.ts";
import type { TreeFlags } from "./options.ts";
import { conclude, open, setExitCode } from "./reporting.ts";
import { print, styleFor } from "./terminal.ts";
import { tuneFor } from "./tuning.ts";
import type { UnusedFlags } from "./unused.ts";
import type { UsesFlags } from "./uses.ts";

export async function printUses(paths: readonly string[], flags: UsesFlags): Promise<void> {
  const subject = subjectOf(flags);
  const { store, inquiry } = await inquire(paths, flags);
  const { occurrences, complete, diagnostics } = inquiry.uses(subject);
  setExitCode(diagnostics);
  const certain = occurrences.filter((each) => each.certain);
  const definitions = certain.filter(({ role }) => role === "definition").length;
  const summary = {
    definitions,
    uses: certain.length - definitions,
    possible: occurrences.length - certain.length,
  };
  if (flags.format === "json")
    return print(
      printableJson({ version: 1, root: store.root, occurrences, complete, diagnostics, summary }, 2),
    );
  print(renderOccurrences(occurrences, styleFor(process.stdout, store.root)));
  const possible = summary.possible > 0 ? `, and ${count(summary.possible, "possible one")}` : "";
  const more = complete ? "" : " Names that are computed or come from outside the tree may add more.";
  const lines = [
    `Found ${count(definitions, "definition")} and ${count(summary.uses, "use")}${possible}.${more}`,
    paths.length === 0 &&
      within(store.root, process.cwd()) &&
      `That is in this folder alone. For the whole tree, add the path ${visible(relative(process.cwd(), store.root))}`,
    occurrences.length === 0 && hintFor(subject),
  ];
  conclude(store, diagnostics, lines.filter(Boolean).join("\n"));
}

/** Why a name that the user believes in may have been found nowhere. */
function hintFor({ kind, name }: Subject): string | undefined {
  if (kind === "id" && /[*?]/.test(name))
    return "--id takes one ID here. `salt-codemod find --id` takes a glob.";
  if ((kind === "key" || kind === "grain") && name.includes(".") && !name.includes(":"))
    return `Colons separate the levels of a key, as in ${visible(name.replaceAll(".", ":"))}.`;
  return kind === "sls" ? "For an SLS of the pillar tree, add --pillar." : undefined;
}

function subjectOf(flags: UsesFlags): Subject {
  if (flags.grain && flags.key === undefined)
    throw new UsageError("--grain needs --key, as in --key roles --grain");
  if (flags.pillar && flags.sls === undefined)
    throw new UsageError("--pillar needs --sls. For a pillar key, give --key alone");
  const [kind, other] = (["id", "sls", "key", "file", "var"] as const).filter(
    (each) => flags[each] !== undefined,
  );
  if (!kind || other)
    throw new UsageError(
      "give one of --id, --sls, --key, --file and --var, as in `salt-codemod uses --id nginx`",
    );
  const name = flags[kind] ?? "";
  if (name.trim() === "" || (kind === "key" && name.split(":").includes("")))
    throw new UsageError(`--${kind} needs a name, and ${JSON.stringify(name)} is not one`);
  if (kind === "sls" && name.endsWith(".sls") && name.includes("/"))
    throw new UsageError(`--sls takes a name such as web.ssl. For a path, give --file ${name}`);
  return { kind: flags.grain ? "grain" : flags.pillar ? "pillar-sls" : kind, name };
}

export async function printUnused(paths: readonly string[], flags: UnusedFlags): Promise<void> {
  const kinds = kindsFrom(flags.kind ?? UNUSED_KINDS);
  const { store, inquiry } = await inquire(paths, flags);
  const { unused: all, diagnostics } = inquiry.unused(kinds);
  const [unused, doubtful] = [all.filter(({ doubt }) => !doubt), all.filter(({ doubt }) => doubt)];
  if (flags.strict && unused.length > 0) process.exitCode = EXIT.changes;
  if (flags.format === "json") {
    const summary = { unused: unused.length, doubtful: doubtful.length };
    return print(printableJson({ version: 1, root: store.root, unused, doubtful, diagnostics, summary }, 2));
  }
  print(renderUnused(all, styleFor(process.stdout, store.root)));
  const more = doubtful.length > 0 ? `, and ${doubtful.length} more that may be in use` : "";
  conclude(store, diagnostics, `Found ${count(unused.length, "unused thing")}${more}.`);
}

export async function printGraph(paths: readonly string[], flags: GraphFlags): Promise<void> {
  const { kind, pillar = false, sls, format } = flags;
  if (pillar && kind === "requisites")
    throw new UsageError("pillar has no requisites. Leave out --pillar or --kind");
  const { store, inquiry } = await inquire(paths, flags);
  const { graph, diagnostics } = inquiry.graph(kind, pillar, sls);
  setExitCode(diagnostics);
  print(format === "dot" ? renderDot(graph) : renderMermaid(graph));
  const cycles = new Set(graph.edges.flatMap(({ cycle }) => cycle ?? [])).size;
  conclude(
    store,
    diagnostics,
    `Drew ${count(graph.nodes.length, "node")}, ${count(graph.edges.length, "edge")} and ${count(cycles, "cycle")}.`,
  );
}

async function inquire(
  paths: readonly string[],
  flags: TreeFlags,
): Promise<{ store: FileStore; inquiry: Inquiry }> {
  const settings = open(paths, flags);
  await tuneFor(settings.store);
  return { store: settings.store, inquiry: new Inquiry(settings) };
}
