// Reads single files: their calls, YAML and Jinja.
import {
  type JinjaOptions,
  locator,
  type ParseOptions,
  type Position,
  parse,
  type SaltDocument,
} from "salt-codemod";
import type {
  Argument,
  CallQuery,
  Expression,
  JinjaContext,
  Pattern,
  Scalar,
  Span,
  StateCall,
  Tag,
  TemplateNode,
  TextQuery,
  YamlNode,
} from "salt-codemod/transform";
import {
  bindingsOf,
  canCoexist,
  couldMatch,
  couldPrint,
  covers,
  firstIndex,
  fnmatch,
  isGlob,
  isTrue,
  JinjaCode,
  jinjaCodeOf,
  jinjaString,
  labelOf,
  linesAt,
  matchesGlob,
  matchesIgnorePatterns,
  mergedMappings,
  methodCall,
  namePath,
  portableEntries,
  portableYaml,
  queryCalls,
  saltFunctionOf,
  topLevelHoles,
  ungrouped,
  valueProblem,
  walkExpression,
  walkNodes,
  yamlEntry,
  yamlItem,
  yamlString,
} from "salt-codemod/transform";

const SITE = `{% set port = (salt['pillar.get']('web:port')) %}
site-{{ port }}:
  file.managed:
    - user: "www"
    - group: null
    - names: [a, b]
{% if tls %}
    - mode: {{ web.tls['mode'] }}
{% else %}
    - mode: 644
{% endif %}
    {{ more }}
  service.running: []
{% macro unit(kind="simple") %}{{ kind.upper() }}{% endmacro %}
`;

export function calls({ same, like, only, defined }: Checks): void {
  const jinja: JinjaOptions = { trimBlocks: true, lstripBlocks: false };
  const options: ParseOptions = { path: "site.sls", jinja };
  const document: SaltDocument = parse(SITE, options);
  same([document.path, document.source, document.calls.length], ["site.sls", SITE, 2]);
  same(document.callsMentioning(/absent/), []);
  const id: TextQuery = (text) => text.startsWith("site-");
  const query: CallQuery = { function: /managed/, module: "file", id, args: { user: "www" } };
  const call: StateCall = only(queryCalls(document, { ...query, conditions: (tags) => tags.length === 0 }));
  same([call.id, call.function, call.module], ["site-{{ port }}", "file.managed", "file"]);
  const patterns: Pattern[] = [call.idPattern, call.functionPattern];
  same(patterns, [["site-", ""], ["file.managed"]]);
  same([call.conditions, call.inExtend, call.document === document], [[], false, true]);
  same(
    [only(call.neighbours).function, only(call.hiddenArguments).source],
    ["service.running", "{{ more }}"],
  );
  same(
    [call.has("mode"), call.alwaysHas("mode"), call.has("source"), call.args().length],
    [true, true, false, 5],
  );
  same([labelOf(call).includes("file.managed"), couldPrint(call.idPattern, "site-80")], [true, true]);

  const user: Argument = only(call.args("user"));
  same(
    [user.name, user.value, user.literal, user.call.id, user.is("www")],
    ["user", "www", "www", call.id, true],
  );
  same([user.isNull, only(call.args("group")).isNull], [false, true]);
  same(only(only(call.args("names")).itemsEqualTo("b")).source, "b");
  const [secure, plain] = [defined(call.args("mode")[0]), defined(call.args("mode")[1])];
  same([secure.value, secure.literal, secure.conditions], ["{{ web.tls['mode'] }}", undefined, ["if tls"]]);
  same([secure.coexistsWith(plain), user.accompanies(plain), plain.accompanies(user)], [false, true, false]);
  const arms: [JinjaContext, JinjaContext] = [secure.node.context, plain.node.context];
  same([canCoexist(...arms), covers(arms), covers([plain.node], user.node.context)], [false, true, false]);
  const position: Position = locator(SITE)(user.node.start);
  like(position, { line: 4, column: 7 });
  same(linesAt(document, user), ['    - user: "www"']);
}

export function yaml({ same, only, defined }: Checks): void {
  const document = parse("base: &base\n  a: 1\nweb:\n  <<: *base\n  hosts:\n    - db-{{ n }}\n{{ more }}\n");
  const [base, web]: [YamlNode, YamlNode] = [defined(document.roots()[0]), defined(document.roots()[1])];
  same(
    [web.kind, web.name, web.key?.literal, web.isMapping, web.conditions],
    ["entry", "web", "web", true, []],
  );
  same([web.entries.length, base.children.length, base.holes, base.descendants().length], [2, 1, [], 2]);
  same([mergedMappings(web).includes(base), portableEntries(base)], [true, "a: 1\n"]);
  same(portableYaml(only(web.get("hosts"))), "hosts:\n  - db-{{ n }}");
  same(only(topLevelHoles(document)).start, document.source.indexOf("{{ more }}"));
  const item = only(only(web.get("hosts")).items);
  const host: Scalar = only(item.scalars);
  same([item.kind, item.scalar?.source, host.text], ["item", "db-{{ n }}", "db-{{ n }}"]);
  same(
    [host.literal, host.expression, host.pattern, host.parts?.[0]],
    [undefined, undefined, ["db-", ""], "db-"],
  );
  same([host.conditions, canCoexist(host.context, web.context)], [[], true]);
  same(jinjaCodeOf(host, web)?.replaceAll('"', "'"), "('db-' ~ n)");
}

export function jinja({ same, like, only, defined }: Checks): void {
  const document = parse(SITE);
  const code: JinjaCode = JinjaCode.of(document);
  const nodes: TemplateNode[] = [];
  walkNodes(document.template.body, (node) => node.type !== "Text" && nodes.push(node) && node.type !== "If");
  same(nodes.map(({ type }) => type).join(), "Set,Output,If,Output,Scope,Output");
  const set: TemplateNode = only(bindingsOf(document, "port"));
  const tag: Tag = defined(document.template.tags[0]);
  same([set.type, set.start, tag.kind, tag.name], ["Set", 0, "statement", "set"]);
  same([only(code.bindersOf("port")) === set, code.isAlwaysRun(set)], [true, true]);
  same(bindingsOf(document, "port", only(document.roots())), []);

  const lookup: Expression = ungrouped(defined(tag.expressions[1]));
  const types: string[] = [];
  walkExpression(lookup, ({ type }) => types.push(type) && type === "Call");
  same([saltFunctionOf(lookup), types], ["pillar.get", ["Call", "Item", "Literal"]]);
  const key: Span = defined(code.expressionsIn(lookup).at(-1));
  same([document.textOf(key), code.textOf(lookup, [[key, "k"]])], ["'web:port'", "salt['pillar.get'](k)"]);
  like(code.placeOf(key), { path: "init.sls", start: SITE.indexOf("'web:port'") });

  const mode = defined(code.parentOf(defined(code.parentOf(only(code.usesOf("web"))))));
  same([namePath(mode), code.nodeOf(mode)?.type], [["web", "tls", "mode"], "Output"]);
  same(code.argumentAt(mode)?.name, "mode");
  const written = (text: string) => only(code.expressions.filter((each) => code.textOf(each) === text));
  same(code.parameterOf(written('"simple"')), "kind");
  like(methodCall(written("kind.upper()")), { name: "upper", object: { type: "Name", name: "kind" } });
}

export function text({ same }: Checks): void {
  same(
    [yamlString("a"), yamlString("yes", "double"), yamlString("a,b", "single", true)],
    ["a", '"yes"', "'a,b'"],
  );
  same([yamlEntry("a", "- 1\n- 2"), yamlItem("a: 1\nb: 2")], ["a:\n  - 1\n  - 2", "- a: 1\n  b: 2"]);
  same([jinjaString("a").replaceAll('"', "'"), isTrue("True"), isTrue("no")], ["'a'", true, false]);
  same([valueProblem("[a]"), typeof valueProblem("[a")], [undefined, "string"]);
  same([matchesGlob("{a,b}*")("b1"), fnmatch("b1", "{a,b}*"), fnmatch("b1", "b?")], [true, false, true]);
  same(
    [isGlob("a*"), isGlob("a"), couldMatch(["a", "*"], "ab"), couldMatch(["a", ""], "b")],
    [true, false, true, false],
  );
  same(["a.bak", "a.sls"].map(matchesIgnorePatterns("*.bak\n")), [true, false]);
  same(
    firstIndex([1, 3, 5], (item) => item > 2),
    1,
  );
}
