import {
  defineTransform,
  edit,
  isTrue,
  masterSettings,
  PillarLayers,
  type TransformContext,
  UsageError,
  yamlString,
} from "salt-codemod/internal";
import { adaptConsumers } from "./consumers.ts";
import { groupNames } from "./groups.ts";
import { precedences, warnOfWidening } from "./order.ts";
import { type Setter, settersOf } from "./setters.ts";

export default defineTransform({
  name: "pillar-list-to-dict",
  summary: "Turn a pillar list into named groups that merge across files",
  pointsAtSecrets: true,
  description: `When several pillar files set one list, the last one wins. Mappings merge. This puts the list under a group name
in every pillar file that sets it and, in the same change, makes the consumers accept both forms. A consumer that is
not adapted would succeed and write garbage, so it is all or nothing.

**Consumers.** The value is followed through variables, merges, imports, macros and a state's \`context\`, also
under \`use\` and \`extend\`. Where it comes through a map file, the groups are joined once, at the end of that file:

\`\`\`jinja
{% if postgres.acls is mapping %}
  {% do postgres.update({'acls': postgres.acls|dictsort|map('last')|select|sum(start=[])}) %}
{% endif %}
\`\`\`

Elsewhere they are joined at the place that reads them. A minion with one file, or with a plain list, renders the same
bytes as before. Defaults files stay as they are, or their rows would be merged in. So do empty values: a later \`[]\`
still clears the key.

**Lists.** A list is converted where it is written, be that a fragment, a macro or a file that is included with \`key\`.
Rows that Jinja prints stay at their column, and the group's name goes in above them.

**Order.** Groups are joined in the order of their names. The file that used to win gets the lowest number, so whatever
matched a row first still does. Under \`pillar_merge_lists\`, they follow the top file.

**Merging can widen access.** For each top-file target that gets several of the files, a warning shows the rows that
become active and those that will appear twice, and the change then needs \`--unsafe\`.

It changes nothing if:

- a file that sets the key cannot be converted, as when Jinja prints the whole list;
- the text of a list also ends up under another key, through a fragment, a macro or an \`include\` with \`key\`;
- a consumer picks rows by position, or joins the list to a default one;
- a consumer changes the list in place, as by \`append\`, where another read would not see that;
- \`pillar_source_merging_strategy\` would not merge mappings;
- targets need contradictory orders;
- no consumer is found, or one cannot be adapted. \`--consumer-ready\` lifts this one. These cannot be adapted, whether
  they name the key or a mapping above it: Python, an argument such as \`contents_pillar\` or \`dataset_pillar\`, a slot,
  and \`pillar.get\` in \`module.run\`, \`onlyif\` or \`unless\`. Nor can a target that matches on the list, or Jinja that
  loads the pillar file itself.`,
  example: {
    command: "salt-codemod apply pillar-list-to-dict --key postgres:acls --consumer-ready",
    before: "postgres:\n  acls:\n    - [local, shop, shop]\n",
    after: "postgres:\n  acls:\n    '010_example':\n      - [local, shop, shop]\n",
  },
  limits: [
    "Pillar from outside the tree, such as `ext_pillar`, is not converted. Where a list meets a mapping, the later one wins.",
    "It converts every pillar file that sets the key, whatever paths are given.",
    "Targets that depend on grains are taken to overlap, so the warnings may show rows that no real minion gains.",
    "Where a mapping above the key is printed whole or looped over, with no map file on the way, the change needs `--unsafe`. So it does where the key is handed to `pillar.item` or to a macro from outside the tree, and where one look-up in a macro or loop reads other keys too.",
    "A loop over the whole pillar, or a template that prints all of it, is not seen.",
  ],
  options: {
    key: { type: "string", required: true, description: "The pillar key of the list", placeholder: "a:b" },
    consumerReady: {
      type: "boolean",
      description: "Consumers that cannot be found or edited accept a mapping of lists already",
    },
  },
  check({ key }) {
    if (key.split(":").includes(""))
      throw new UsageError(`pillar-list-to-dict: --key takes a key such as postgres:acls, not "${key}"`);
  },
  plan(_, outer) {
    let isRefused = false;
    const refuse: typeof outer.refuse = (at, code, message) => {
      isRefused = true;
      outer.refuse(at, code, message);
    };
    const context = { ...outer, refuse };
    const { tree, options } = context;
    const key = options.key.split(":");
    const setters = settersOf(key, context);
    const all = [...new Set(setters.values())];
    if (!all.some(({ lists }) => lists.length > 0)) {
      const [first] = all;
      if (isRefused) return;
      if (first)
        context.info(first, "nothing-to-convert", `no pillar file gives ${options.key} a list with rows`);
      else
        refuse(
          { path: "." },
          "no-such-key",
          `no pillar file sets ${options.key}. Check --key, and --pillar-root`,
        );
      return;
    }

    const joinsLists = checkStrategy(context);
    const layers = new PillarLayers(tree, [...setters.keys()], true);
    const byTop = (joinsLists ? layers.order : layers.order.toReversed()).map(
      (path) => setters.get(path) as Setter,
    );
    const names = groupNames(
      [...new Set([...byTop, ...all])],
      precedences(layers, setters, joinsLists),
      context,
    );
    const converted = new Set([...names.keys()].map(({ path }) => path));
    const consumers = adaptConsumers(key, converted, options.consumerReady, context);
    if (isRefused) return;

    const nested = all.flatMap((setter) =>
      setter.lists.map((list) => list(yamlString(names.get(setter) ?? "", "single"))),
    );
    context.change(
      `turn ${options.key} into a mapping of named lists`,
      [
        ...nested.map((each) => edit.intending(each, { kind: "pillar", key: options.key })),
        ...consumers.edits,
      ],
      { unsafe: warnOfWidening(layers, setters, joinsLists, context) ?? consumers.unsafe },
    );
  },
});

/** Refuses a master config under which mappings do not merge. Returns whether Salt joins lists already. */
function checkStrategy({ tree, refuse }: TransformContext): boolean {
  const [strategy, renderer, mergeLists] = [
    "pillar_source_merging_strategy",
    "renderer",
    "pillar_merge_lists",
  ].map((name) => masterSettings(tree, [name]).at(-1));
  const name = strategy?.scalar?.literal ?? "smart";
  const aggregates = name === "smart" && /yamlex$|^yamlex_/.test(renderer?.scalar?.literal ?? "");
  const culprit = aggregates ? renderer : /^(?:overwrite|aggregate)$/.test(name) && strategy;
  if (culprit) {
    const message = `under \`${culprit.source}\` the groups would not merge. Set pillar_source_merging_strategy to recurse first`;
    refuse(culprit, "merge-strategy", message);
  }
  return name !== "none" && isTrue(mergeLists?.scalar?.literal);
}
