import { posix } from "node:path";
import {
  type Argument,
  addImport,
  bindingsOf,
  type Edit,
  type Expression,
  edit,
  namePath,
  type SaltDocument,
  type TransformContext,
  walkExpression,
} from "salt-codemod/internal";
import { codeFor, isBareWord, type Piece } from "./command.ts";
import { about, defineMacro, existingMacroFile, lacksServer, meansNoServer, PUBLISH, ping } from "./macro.ts";
import { Obstacle } from "./obstacle.ts";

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
  return variable && more === undefined && /^[a-z_]\w*$/i.test(key) ? { variable, key } : undefined;
}

/** For each run, the server that each map file's one `reachable_cmd` probes. */
const probedServers = new WeakMap<Context, Map<string, string>>();

function mapProbe(server: Argument, document: SaltDocument, context: Context): Probe | undefined {
  const lookup = lookupIn(server.node.scalar?.expression);
  const [binding, rebinding] = lookup ? bindingsOf(document, lookup.variable) : [];
  if (!lookup || binding?.type !== "Import" || binding.tag.name !== "from" || rebinding) return undefined;
  const name = binding.bindings.find(({ local }) => local === lookup.variable)?.imported;
  const path =
    binding.template.type === "Literal" &&
    context.tree.resolveFile(document.path, String(binding.template.value));
  const map = path && context.tree.tryDocument(path, (each) => each);
  const definitions = map && name ? bindingsOf(map, name) : [];
  if (!map || !name || definitions.length === 0) return undefined;

  const probed = `${name}.${lookup.key}`;
  const probe = { piece: { code: `${lookup.variable}.reachable_cmd`, isTame: true }, edits: [] };
  const existing = definitions.map((node) => map.textOf(node)).find((code) => code.includes("reachable_cmd"));
  if (existing) return existing.split(/[^\w.]+/).includes(probed) ? { ...probe, needs: [] } : undefined;

  const [definition, redefinition] = definitions;
  const pairs =
    !redefinition && definition?.type === "Set" && definition.value.type === "Dict"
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
    value && !hasEmptyChoice(value) ? command : `'true' if ${lacksServer(probed)} else ${command}`;
  const update = `{% do ${name}.update({'reachable_cmd': ${result}}) %}`;
  // Other states import the map too, on minions that may have no CA.
  const isAlwaysSet = value && definition && map.template.body.includes(definition);
  const statement = isAlwaysSet
    ? update
    : `{% if ${name} is mapping and ${probed} is defined %}\n${update}\n{% endif %}`;
  context.change(
    `define ${name}.reachable_cmd`,
    edit.appendStatements(map, `${about("reachable_cmd", seconds)}\n${statement}`),
    { key, supporting: true },
  );
  return { ...probe, needs: [key] };
}

/** Whether an expression shows a way to give no server: an empty literal, or a look-up that need not find one. */
function hasEmptyChoice(value: Expression): boolean {
  let found = false;
  walkExpression(value, (part) => {
    found ||=
      part.type === "Literal"
        ? meansNoServer(part.value)
        : part.type === "Call" || part.type === "Conditional";
  });
  return found;
}

function macroProbe(server: Argument, document: SaltDocument, context: Context): Probe {
  const { scalar } = server.node;
  if (!scalar)
    throw new Obstacle(
      server,
      "templated-path",
      "its `ca_server` is not one value. Put it in a `set` above the state",
    );
  const piece = { code: `ca_reachable(${codeFor(scalar, server.call)})`, isTame: isBareWord(scalar.literal) };
  const [binding] = bindingsOf(document, "ca_reachable");
  if (binding?.type === "Import" && document.template.body.includes(binding) && binding.start < server.start)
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
  return {
    piece,
    edits: [addImport(document, context.tree, name, "ca_reachable")],
    needs: defineMacro(path, context),
  };
}
