// The JSON Schemas that editors check recipes and the project file with, from the built-ins' own options.
import { CODES } from "../src/check/codes.ts";
import { RELEASES } from "../src/salt/releases.ts";
import { JINJA_SYNTAX } from "../src/salt/settings.ts";
import { flagOf, type OptionSpec } from "../src/transform/options.ts";
import { builtIns } from "../transforms/index.ts";

const FILE = String.raw`\.[cm]?[jt]s$`;
const VERSION = { description: "The version of this format", const: 1 };
/** A scalar reaches a transform as the text that is written, whatever YAML would make of it. */
const TEXT = { type: ["string", "number", "boolean"] };
/** Editors read YAML 1.2, where Salt's `yes` and `on` are strings. */
const BOOLEAN = {
  anyOf: [{ type: "boolean" }, { type: "string", pattern: "^([Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$" }],
};

const described = (description: string, schema: object) => ({ description, ...schema });
const listOf = (item: object) => ({ anyOf: [item, { type: "array", items: item }] });
const mapping = (properties: object, more: object = {}) => ({
  type: ["object", "null"],
  properties,
  additionalProperties: false,
  ...more,
});

function optionSchema({ type, description, choices, default: preset }: OptionSpec): object {
  const numbers = choices?.filter((choice) => /^\d+$/.test(choice)).map(Number) ?? [];
  const one = choices ? { enum: [...choices, ...numbers] } : TEXT;
  const byType = { boolean: BOOLEAN, number: { type: "number" }, list: listOf(one), string: one, path: one };
  return { description, default: preset, ...byType[type] };
}

export async function schemas(): Promise<Record<"recipe" | "project", object>> {
  const transforms = await Promise.all(Object.values(builtIns).map((load) => load()));
  // No option is required here, since the project file, a recipe and flags may each give some.
  const options = Object.fromEntries(
    transforms.map(({ name, summary, options: specs = {} }) => {
      const properties = Object.entries(specs).map(([key, spec]) => [
        flagOf(key).slice(2),
        optionSchema(spec),
      ]);
      return [name, described(summary, mapping(Object.fromEntries(properties)))];
    }),
  );
  const ownFiles = {
    patternProperties: { [FILE]: described("A transform of your own", { type: ["object", "null"] }) },
  };
  const $schema = "http://json-schema.org/draft-07/schema#";

  const summary = described("What the step does: the subject of its commit under --commit", {
    type: "string",
  });
  const oneTransform = {
    type: "object",
    anyOf: [
      { required: ["summary"], minProperties: 2, maxProperties: 2 },
      { not: { required: ["summary"] }, minProperties: 1, maxProperties: 1 },
    ],
  };
  const step = {
    anyOf: [
      { enum: Object.keys(options) },
      { type: "string", pattern: FILE },
      mapping({ ...options, summary }, { ...ownFiles, ...oneTransform }),
    ],
  };
  const recipe = mapping(
    {
      version: VERSION,
      name: described("What the recipe is called", TEXT),
      description: described("What it is for", TEXT),
      steps: described("Each runs on the results of those before it", {
        type: "array",
        minItems: 1,
        items: step,
      }),
    },
    { type: "object", required: ["steps"] },
  );

  const environment = mapping({
    trim_blocks: BOOLEAN,
    lstrip_blocks: BOOLEAN,
    keep_trailing_newline: BOOLEAN,
    newline_sequence: { type: "string" },
    ...Object.fromEntries([...JINJA_SYNTAX].map(([name, standard]) => [name, { enum: [standard, null] }])),
  });
  const data = { type: ["object", "string", "array"], items: { type: ["object", "string"] } };
  const tests = { type: "object", additionalProperties: { type: "boolean" } };
  const profile = mapping(
    {
      name: TEXT,
      minion: TEXT,
      grains: data,
      pillar: data,
      mocks: data,
      config: data,
      standIn: { type: "boolean" },
      assume: { type: "object", additionalProperties: tests },
    },
    { type: "object" },
  );
  const ruleName = { anyOf: [{ enum: Object.keys(CODES) }, TEXT] };
  const houseRule = {
    ...mapping({
      name: described("What to select or ignore it by", TEXT),
      match: described("The pattern", TEXT),
      capture: described("A regular expression for each capture to narrow", {
        type: "object",
        additionalProperties: TEXT,
      }),
      message: described("What to tell of a match", TEXT),
      severity: { enum: ["error", "warning"] },
      to: described("The template that check-fix rewrites it to", TEXT),
    }),
    required: ["match", "message"],
  };
  const project = mapping({
    version: VERSION,
    state_roots: described("The folders in Salt's file_roots", listOf(TEXT)),
    pillar_roots: described("The folders in Salt's pillar_roots", listOf(TEXT)),
    exclude: described("Globs for files that are never written", listOf(TEXT)),
    entry_points: described(
      "Globs for files that are used from outside the tree, and so are never unused",
      listOf(TEXT),
    ),
    options: described("Default options, by transform", mapping(options, ownFiles)),
    jinja_sls_env: described("As in the master config: how SLS files are rendered", environment),
    jinja_env: described("As in the master config: how other templates are rendered", environment),
    check: described(
      "The settings of check",
      mapping({
        salt: described("The release that the tree runs on", {
          enum: [...RELEASES, ...RELEASES.map(Number)],
        }),
        select: described("Report only these rules", listOf(ruleName)),
        ignore: described("Leave these rules out", listOf(ruleName)),
        external: described("Globs for the names that come from outside the tree", listOf(TEXT)),
        rules: described("House rules: patterns to report", listOf(houseRule)),
      }),
    ),
    profiles: described("The minions that verify renders for", listOf(profile)),
  });
  return {
    recipe: { $schema, title: "A salt-codemod recipe", ...recipe },
    project: { $schema, title: "The salt-codemod project file", ...project },
  };
}
