import { expect, test } from "vitest";
import { closure } from "../../src/base/maps.ts";
import { distinct, textsOf, treeIn } from "./support.ts";
import { ARGUMENTS } from "./tables/arguments.ts";
import { INCLUDES, SOURCES } from "./tables/loaders.ts";
import { REQUISITES } from "./tables/requisites.ts";
import { VALUES } from "./tables/values.ts";

const statesOf = ({ index }) => index.renders.flatMap(({ states }) => states).filter(({ isDead }) => !isDead);
const namesOf = (state) => textsOf(state.isNamedById ? [state.id] : state.names);
const short = (path) => path.replace(/^salt\//, "");

test.each(VALUES.map(([title, text, names, others = []]) => [title, text, [...names, ...others]]))(
  "values: %s",
  (_, text, names) => expect(distinct(statesOf(treeIn(text)).flatMap(namesOf))).toEqual(distinct(names)),
);

test.each(ARGUMENTS)("arguments: %s", (_, text, expected, ways) => {
  const tree = treeIn(text);
  const state = tree.index.statesWithId("x").certain.find(({ inExtend }) => !inExtend);
  const calls = tree.document(state.path).calls.filter(({ id }) => id === "x");
  const given = calls.flatMap((call) => tree.index.arguments.givenTo(call));
  const nodes = [...state.args().filter(({ name }) => name !== "name"), ...given.map(({ node }) => node)];
  const values = nodes.flatMap(({ name, scalars }) => textsOf(scalars).map((value) => `${name}=${value}`));
  expect(distinct(values)).toEqual(expected);
  expect(
    given.map(({ name, via, isUnderNames }) => `${name} ${via}${isUnderNames ? " under names" : ""}`),
  ).toEqual(ways);
});

test.each(REQUISITES)("requisites: %s", (_, text, expected) => {
  const tree = treeIn(text);
  const { index } = tree;
  const isLive = ({ owner, isDead }) => owner && !isDead;
  const uses = index.usesIn("salt/a.sls").filter(isLive);
  const edge = ({ owner, via }, target) =>
    (via.endsWith("_in")
      ? [namesOf(target), via.slice(0, -3), namesOf(owner)]
      : [namesOf(owner), via, namesOf(target)]
    ).join(" ");
  const forwards = uses.flatMap((use) => index.definitionsOf(use).certain.map((state) => edge(use, state)));
  expect(distinct(forwards)).toEqual(expected);
  // A requisite on an SLS is a use of its file, and not of its states.
  const backwards = statesOf(tree).flatMap((state) =>
    index
      .usesOf(state)
      .certain.filter(isLive)
      .map((use) => edge(use, state)),
  );
  expect(distinct(backwards)).toEqual(uses[0].kind === "sls" ? [] : expected);
});

test.each(INCLUDES)("includes: %s", (_, text, ids) => {
  const tree = treeIn(text);
  const { index } = tree;
  const applied = closure(["salt/top.sls"], (path) =>
    index.usesIn(path).flatMap((use) => index.filesOf(use).certain),
  );
  const states = statesOf(tree).filter(({ path }) => applied.has(path));
  expect(distinct(states.flatMap(namesOf))).toEqual(ids);
  expect(tree.paths.filter((path) => index.loadersOf(path).certain.length > 0)).toEqual(
    distinct([...applied].slice(1)),
  );
});

test.each(SOURCES)("sources: %s", (_, text, _contents, expected) => {
  const { index, paths } = treeIn(text);
  const describe = (path) =>
    [
      ...distinct(index.loadersOf(path).certain.map((use) => `${use.via} ${short(use.path)}`)),
      ...(index.isRendered(path) ? ["rendered"] : []),
      ...(index.isCopied(path) ? ["copied"] : []),
    ].join(", ");
  const others = paths.filter((path) => !/\/(?:a|top)\.sls$/.test(path));
  expect(Object.fromEntries(others.map((path) => [short(path), describe(path)]))).toEqual(expected);
});
