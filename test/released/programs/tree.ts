// Reads the tree in programs.test.ts from a transform's hook: its files, references and pillar.
import type {
  Audience,
  KnownState,
  Layer,
  MapExport,
  Mention,
  Naming,
  Phrase,
  Reference,
  Requisite,
  Role,
  SaltTree,
  StateNames,
  Target,
} from "salt-codemod/transform";
import {
  clue,
  couldName,
  daemonSettings,
  describePlace,
  filesNamedBy,
  hiddenTargetsIn,
  isCopied,
  isRenderedByJinja,
  knownStates,
  masterSettings,
  mentionsOf,
  nestedIncludes,
  PillarLayers,
  perTree,
  phraseMatches,
  pillarReads,
  References,
  Rosters,
  referringFiles,
  surroundingsOf,
  targetsIn,
} from "salt-codemod/transform";

const [WEB, APP, MAP] = ["salt/web/init.sls", "salt/app.sls", "salt/web/map.jinja"];
const [MOTD, CONF] = ["salt/web/motd", "salt/web/nginx.conf"];

export function files(tree: SaltTree, { same, like, only }: Checks): void {
  same(
    [tree.paths.includes(MOTD), tree.has(WEB), tree.has("absent"), tree.read(MOTD)],
    [true, true, false, "Hi\n"],
  );
  const roles: Role[] = [WEB, "pillar/web.sls", "salt/top.sls", MAP, "roster"].map((path) =>
    tree.roleOf(path),
  );
  same(roles, ["state", "pillar", "top", "template", "other"]);
  same([tree.holdsStates(WEB), tree.holdsStates("pillar/web.sls")], [true, false]);
  same([tree.stateRoots, tree.pillarRoots], [["salt"], ["pillar"]]);
  same([tree.stateRootOf(WEB), tree.pillarRootOf("pillar/web.sls")], ["salt", "pillar"]);
  same(
    [tree.slsNameOf(WEB), tree.resolveSls(APP, "web"), tree.resolveFile(APP, "web/motd")],
    ["web", WEB, MOTD],
  );
  same([tree.document(WEB).path, tree.tryDocument(WEB, ({ calls }) => calls.length)], [WEB, 3]);
  same(
    tree.fromCalls(clue.call("file.managed"), ({ id }) => [id]),
    ["conf", "motd"],
  );
  same(tree.search(clue.all(clue.key("source"), clue.value("salt://", "source"))), [WEB]);
  same(tree.search(clue.any(clue.topKey("extend"), clue.text("absent"))), [APP]);
  same(
    tree.search(clue.word("Hi"), (path) => path.startsWith("salt/")),
    [MOTD],
  );
  const those = (test: typeof isCopied) => [CONF, MOTD, MAP].filter((path) => test(path, tree));
  same([those(isRenderedByJinja), those(isCopied)], [[CONF, MAP], [MOTD]]);
  const once: (tree: SaltTree) => string[] = perTree(({ paths }) => [...paths]);
  same([once(tree), new Set([tree, tree].map(once)).size], [tree.paths, 1]);

  like(daemonSettings(tree, "log_level"), [{ path: "etc/master" }, { path: "etc/minion" }]);
  same(only(masterSettings(tree, ["log_level"])).scalar?.literal, "info");
  const rosters = new Rosters(tree);
  same(
    [rosters.paths, only(rosters.defaultsOf("roster")).source],
    [["roster"], "roster_defaults: {user: ops}"],
  );
  const top = tree.document("salt/top.sls");
  const target: Target = only(targetsIn(top));
  same(
    [target.matcher, target.compound, target.matches("web1"), target.matches("db1")],
    ["compound", ["web*"], true, false],
  );
  same(describePlace(tree, only(hiddenTargetsIn(top))), "salt/top.sls:4");
}

export function references(tree: SaltTree, { same, like, only, defined }: Checks): void {
  const [web, app] = [References.of(tree.document(WEB), tree), References.of(tree.document(APP), tree)];
  const values = (list: readonly Reference[]) => list.map(({ target }) => target.value);
  same([app.includes, app.extends, app.excludes].map(values), [["web"], ["nginx"], ["motd"]]);
  same([values(app.invocations), only(app.hiddenRequisites).source], [["web"], "{{ needs }}"]);
  same(
    References.read(tree, "salt/top.sls", ({ topEntries }) => values(topEntries)),
    ["app"],
  );
  same(values(web.urls), ["salt://web/nginx.conf", "salt://web/motd"]);
  const { target, site }: Reference = only(web.imports);
  same([filesNamedBy(tree, target), "expression" in site && site.expression.start], [[MAP], 8]);
  same(
    [WEB, MAP, "README.md"].map((path) => referringFiles(tree).includes(path)),
    [true, true, false],
  );

  const requisite: Requisite = only(web.requisites);
  const phrase: Phrase = requisite.target;
  same([requisite.keyword, requisite.module, requisite.call.id], ["require", "pkg", "conf"]);
  same(
    [phrase.text, phrase.patterns, phrase.value, requisite.site.node.name],
    ["nginx", [["nginx"]], "nginx", "pkg"],
  );
  const names: StateNames = web.namesOf(defined(tree.document(WEB).calls[0]));
  const naming: Naming | undefined = couldName(requisite, names);
  like(naming, { by: "id", isGlob: false, isCertain: true });
  same([phraseMatches(phrase, only(names.ids)), phraseMatches(phrase, target)], [true, false]);
  const conf: KnownState = defined(knownStates(tree, [WEB])[1]);
  like(conf, { path: WEB, module: "file", ids: [{ value: "conf" }], names: [{ value: "/etc/nginx.conf" }] });
  like(conf.requisites, [{ keyword: "require", module: "pkg", target: { value: "nginx" } }]);
  same([describePlace(tree, conf), couldName(requisite, conf)], [`${WEB}:5`, undefined]);
  same(only(knownStates(tree).filter(({ inExtend }) => inExtend)).path, APP);

  const mentions: Mention[] = mentionsOf(tree, ["motd"]);
  const mention = only(mentions.filter(({ path }) => path === APP));
  same([mention.text, mention.within, describePlace(tree, mention)], ["motd", "text", `${APP}:4`]);
  like(surroundingsOf(mention), { key: "id", heading: "exclude:", isItem: false, endsValue: true });
}

export function pillar(tree: SaltTree, { same, like, only }: Checks): void {
  const audience: Audience = only(new PillarLayers(tree, ["pillar/web.sls", "pillar/base.sls"]).audiences);
  const layers: readonly Layer[] = audience.layers;
  same([audience.target.text, ...layers.map(({ path }) => path)], ["*", "pillar/base.sls", "pillar/web.sls"]);
  const { uses, maps, broken } = pillarReads(tree, ["web", "port"]);
  like([uses, broken], [[{ path: WEB, kind: "read", code: "web.port" }], []]);
  const map: MapExport = only(maps);
  same([map.path, map.name, map.rest, map.isCertain], [MAP, "web", ["port"], true]);
  const { key, sls } = only(nestedIncludes(tree));
  same([key, sls.value], ["site:db", "db"]);
}
