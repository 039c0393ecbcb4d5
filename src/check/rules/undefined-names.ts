import { nearestNames } from "../../base/suggest.ts";
import { Bindings } from "../../jinja/scopes.ts";
import { needsValue } from "../../jinja/undefined.ts";
import { surelyRendered } from "../../model/references/purposes.ts";
import { rendersWithKnownVariables } from "../../model/render/known-variables.ts";
import type { Render, Unbound } from "../../model/render/render.ts";
import { customJinjaNames } from "../../model/tree/custom-modules.ts";
import { daemonSettings } from "../../model/tree/daemon-settings.ts";
import { LOCATION_NAMES } from "../../model/tree/location.ts";
import { perTree } from "../../model/tree/per-tree.ts";
import { isWithin } from "../../model/values/text.ts";
import { isTrue } from "../../salt/settings.ts";
import type { Checker } from "../checker.ts";
import { conditionsAt } from "../conditions.ts";
import { didYouMean, severityIf } from "../finding.ts";

const SALT_NAMES = ["salt", "grains", "pillar", "opts", "saltenv"];

const allowsUndefined = perTree((tree) =>
  daemonSettings(tree, "allow_undefined").some(({ scalar }) => isTrue(scalar?.literal ?? "")),
);

export function checkNames(checker: Checker): void {
  const { tree } = checker;
  if (allowsUndefined(tree)) return;
  for (const open of checker.renders) {
    for (const { render, names, state } of rendersWithKnownVariables(tree, open)) {
      const seen = new Set<string>();
      const files = render.trace.unbound.length > 0 ? surelyRendered(render) : undefined;
      for (const unbound of render.trace.unbound.filter(({ path }) => files?.has(path))) {
        const { name, path, start } = unbound;
        if (
          seen.has(`${path} ${start} ${name}`) ||
          customJinjaNames(tree).has(name) ||
          checker.isExternal(name)
        )
          continue;
        seen.add(`${path} ${start} ${name}`);
        if (unbound.lackedBy) reportMissingExport(checker, render, unbound);
        else reportUndefined(checker, render, unbound, names, state && checker.place(state));
      }
    }
  }
}

/** `giver` is the place of the state that renders a template, and `given` what it hands on. */
function reportUndefined(
  checker: Checker,
  render: Render,
  unbound: Unbound,
  given: readonly string[],
  giver?: string,
): void {
  const { name, path, start } = unbound;
  const template = checker.index.loads.renderer.templateIn(render.entry, path);
  const bindings = new Bindings(template);
  const visible = bindings.names.filter(
    (each) => each !== name && bindings.at(each, start).bindings.length > 0,
  );
  const near = nearestNames(name, [...visible, ...given, ...SALT_NAMES, ...(giver ? [] : LOCATION_NAMES)]);
  const [elsewhere] = bindings.of(name);
  const remedy = elsewhere
    ? `The one at ${checker.place({ path, start: elsewhere.start })} does not reach here`
    : giver
      ? "Add it to that state's `context`"
      : path === render.path
        ? "Set it or import it first, or put it in quotes if it is text"
        : "Set it first, or import this file `with context`";
  const isNeeded = needsValue(template, start);
  // What the state gives, or the conditions that it is under, may rule a template's branch out.
  const mayBeRuledOut =
    giver !== undefined && (path !== render.path || conditionsAt(checker.tree, unbound).length > 0);
  const effect = isNeeded ? "the file does not render" : "the render fails as soon as its value is used";
  checker.report(
    {
      code: "undefined-name",
      severity: severityIf(isNeeded && !mayBeRuledOut),
      at: { path, start },
      message: `\`${name}\` is undefined${giver ? ` when the state at ${giver} renders this` : ""}, so ${effect}. ${didYouMean(near, remedy)}`,
    },
    render,
  );
}

function reportMissingExport(
  checker: Checker,
  render: Render,
  { name, path, start, end, lackedBy = [] }: Unbound,
): void {
  const bindingsOf = (file: string): Bindings =>
    new Bindings(checker.index.loads.renderer.templateIn(render.entry, file));
  const { index, fileServer } = checker.tree;
  const loads = render.trace.loads.filter(({ at }) => isWithin(at, { path, start, end }));
  const isLackedByAll = loads.every(({ files }) => files.every((file) => lackedBy.includes(file)));
  // A test may well ask which environment this is.
  const isApplied = (file: string): boolean =>
    path === render.path &&
    !loads.some(({ isUnderTest }) => isUnderTest) &&
    index.runs.environmentsApplying(path).some((each) => fileServer.isServedIn(each, file, false));
  const from = lackedBy.find((file) => isLackedByAll || isApplied(file));
  if (from === undefined) return;
  const own = bindingsOf(path);
  const tag = own.names.flatMap((each) => own.of(each)).find((each) => each.start === start)?.node;
  const local =
    tag?.type === "Import" ? tag.bindings.find(({ imported }) => imported === name)?.local : undefined;
  if (local === undefined) return;
  const template = checker.index.loads.renderer.templateIn(render.entry, path);
  const reads = own
    .readsOf(local)
    .filter((read) => own.at(local, read.start).bindings.every((each) => each.start === start));
  const read = reads.find((each) => needsValue(template, each.start));
  const exported = bindingsOf(from).outliving({ start: 0, end: checker.tree.read(from).length });
  const near = nearestNames(
    name,
    exported.map((each) => each.name).filter((each) => each !== name),
  );
  const effect = read
    ? `, so the render fails at ${checker.place({ path, start: read.start })}`
    : ", so it is undefined here";
  checker.report(
    {
      code: "missing-export",
      severity: severityIf(read !== undefined),
      at: { path, start },
      message: `${from} does not define \`${name}\`${effect}. ${didYouMean(near, "Define it there, or drop it from the import")}`,
    },
    render,
  );
}
