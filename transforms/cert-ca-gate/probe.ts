import { posix } from "node:path";
import {
  type Argument,
  addImport,
  type Edit,
  type Expression,
  edit,
  isPlainName,
  isPrivateMapping,
  jinjaString,
  MUTATORS,
  methodCall,
  namePath,
  type SaltDocument,
  type SaltTree,
  type Span,
  type TransformContext,
  walkExpression,
} from "salt-codemod/internal";
import { codeFor, isBareWord, type Piece } from "./command.ts";
import { gatesOf, scalarOf } from "./gate.ts";
import { about, defineMacro, existingMacroFile, lacksServer, PUBLISH, ping } from "./macro.ts";
import { Obstacle } from "./obstacle.ts";
import { readsSameIn } from "./printed.ts";
import { isAlwaysSet, serverPassedBy, serverTexts } from "./servers.ts";

type Context = TransformContext<{ readonly pingTimeout: number; readonly macroFile: string | undefined }>;

/** The command that pings a state's CA, the edits to the state's own file that it takes, and the changes that it needs. */
export interface Probe {
  readonly piece: Piece;
  readonly edits: readonly Edit[];
  readonly needs: readonly string[];
}

export function probeFor(server: Argument, document: SaltDocument, context: Context): Probe {
  return mapProbe(server, document, context) ?? macroProbe(server, document, context);
}

/** `CA` and `server` in `CA.server` or `CA['server']`. */
function lookupIn(expression: Expression | undefined): { variable: string; key: string } | undefined {
  const [variable, key = "", more] = (expression && namePath(expression)) ?? [];
  return variable && more === undefined && isPlainName(key) ? { variable, key } : undefined;
}

/** For each run, the server that each map file's one `reachable_cmd` probes. */
const probedServers = new WeakMap<Context, Map<string, string>>();

/** The tags that change a variable's mapping in place, as `do CA.update(...)` does. */
function updatesOf({ template }: SaltDocument, variable: string): Span[] {
  return template.tags.filter(({ expressions }) => {
    let found = false;
    for (const root of expressions)
      walkExpression(root, (part) => {
        const call = methodCall(part);
        found ||= call !== undefined && MUTATORS.has(call.name) && namePath(call.object)?.[0] === variable;
      });
    return found;
  });
}

/** The file that an import loads, where that is the same one in every render. */
function fileLoadedBy({ start, end }: Span, path: string, { index }: SaltTree): string | undefined {
  const loads = index
    .rendersOf(path)
    .flatMap(({ trace }) => trace.loads)
    .filter(({ at }) => at.path === path && at.start >= start && at.end <= end);
  const [file, other] = new Set(loads.flatMap(({ files }) => files));
  return other === undefined && loads.every(({ at }) => at.known !== undefined) ? file : undefined;
}

function mapProbe(server: Argument, document: SaltDocument, context: Context): Probe | undefined {
  const scalar = scalarOf(server);
  const lookup = lookupIn(scalar.expression);
  if (!lookup || !readsSameIn(scalar, server.call)) return undefined;
  const [binding, rebinding] = document.bindings.of(lookup.variable).map(({ node }) => node);
  const isChanged = rebinding !== undefined || updatesOf(document, lookup.variable).length > 0;
  if (binding?.type !== "Import" || binding.tag.name !== "from" || isChanged) return undefined;
  const name = binding.bindings.find(({ local }) => local === lookup.variable)?.imported;
  const path = fileLoadedBy(binding, document.path, context.tree);
  const map = path && context.tree.tryDocument(path, (each) => each);
  if (!map || !name) return undefined;
  const definitions = map.bindings.of(name).map(({ node }) => node);
  if (definitions.length === 0) return undefined;

  const probed = `${name}.${lookup.key}`;
  const probe = { piece: { code: `${lookup.variable}.reachable_cmd`, isTame: true }, edits: [] };
  const writes = [...definitions, ...updatesOf(map, name)];
  const existing = writes.find((span) => map.textOf(span).includes("reachable_cmd"));
  // A gate that is only made stricter keeps its probe, which may be the tree's own.
  const isInUse = existing && gatesOf(server.call).some(({ text }) => text.includes(probe.piece.code));
  // A later change to the map would leave the probe with the old server, and a reader of all of it would get the new key.
  if (!isInUse && !isPrivateMapping(context.tree, map.path, name, existing?.end)) return undefined;
  if (existing) {
    const words = map.textOf(existing).split(/[^\w.]+/);
    return words.includes(probed) ? { ...probe, needs: [] } : undefined;
  }

  const [definition] = definitions;
  const pairs =
    writes.length === 1 && definition?.type === "Set" && definition.value.type === "Dict"
      ? definition.value.pairs
      : [];
  const value = pairs.find(({ key }) => key.type === "Literal" && key.value === lookup.key)?.value;
  if (value?.type === "Literal" && !isBareWord(String(value.value))) return undefined;
  const claims = probedServers.get(context) ?? new Map<string, string>();
  probedServers.set(context, claims);
  const key = `reachable_cmd of ${name} in ${map.path}`;
  if ((claims.get(key) ?? probed) !== probed) return undefined;
  claims.set(key, probed);

  const seconds = context.options.pingTimeout;
  const command = `"${PUBLISH} '" ~ ${probed} ~ "' ${ping(seconds)}"`;
  const result =
    value && isAlwaysSet(serverTexts(server, context.tree))
      ? command
      : `'true' if ${lacksServer(probed)} else ${command}`;
  const update = `{% do ${name}.update({'reachable_cmd': ${result}}) %}`;
  // Other states import the map too, on minions that may have no CA.
  const isAlwaysDefined = value && definition && map.template.body.includes(definition);
  const statement = isAlwaysDefined
    ? update
    : `{% if ${name} is mapping and ${probed} is defined %}\n${update}\n{% endif %}`;
  context.change(
    `define ${name}.reachable_cmd`,
    edit.appendStatements(map, `${about("reachable_cmd", seconds)}\n${statement}`),
    { key, supporting: true },
  );
  return { ...probe, needs: [key] };
}

function macroProbe(server: Argument, document: SaltDocument, context: Context): Probe {
  const scalar = scalarOf(server);
  const passed = serverPassedBy(server, context.tree);
  const code = passed === undefined ? codeFor(scalar, server.call, context.tree) : jinjaString(passed);
  const piece = { code: `ca_reachable(${code})`, isTame: isBareWord(passed ?? scalar.literal) };
  const binding = document.bindings.of("ca_reachable")[0]?.node;
  if (
    binding?.type === "Import" &&
    document.template.body.includes(binding) &&
    binding.start < server.call.start
  )
    return { piece, edits: [], needs: [] };
  if (binding) throw new Obstacle(server, "name-taken", "this file has its own `ca_reachable`. Rename it");

  const root = context.tree.stateRootOf(document.path);
  if (root === undefined)
    throw new Obstacle(
      server,
      "unknown-root",
      "its state root is in doubt, and the macro is imported from there. Pass --state-root",
    );
  const path =
    context.options.macroFile ??
    existingMacroFile(root, context.tree) ??
    posix.join(root, "ca_reachable.jinja");
  const name = posix.relative(`/${root}`, `/${path}`);
  if (name.startsWith("../"))
    throw new Obstacle(
      server,
      "unknown-root",
      `--macro-file ${path} is not under its state root, ${root}. Name a file there`,
    );
  const isInTheWay = (other: string): boolean => other.startsWith(`${path}/`) || path.startsWith(`${other}/`);
  if (path === document.path || (context.options.macroFile && (!name || context.tree.paths.some(isInTheWay))))
    throw new Obstacle(
      server,
      "bad-macro-file",
      `it cannot import the macro from ${path}. Give --macro-file a file of its own, such as ${posix.join(root, "ca_reachable.jinja")}`,
    );
  const imported = addImport(document, context.tree, name, "ca_reachable");
  if (!imported)
    throw new Obstacle(
      server,
      "relative-imports",
      "its file is loaded by relative paths from several folders, and importing the macro would break a relative import. Load it by its path from the root",
    );
  return { piece, edits: [imported], needs: defineMacro(path, context) };
}
