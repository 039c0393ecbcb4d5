/** What `explain` and the manual say of one kind of finding. */
export interface Explanation {
  readonly summary: string;
  /** Markdown. */
  readonly description: string;
  /** Two texts of an SLS. A test has real Salt run both. */
  readonly example?: {
    /** Their file, if it is not an SLS of states. */
    readonly path?: string;
    readonly wrong: string;
    readonly right: string;
    /** The other files of the tree, by path. */
    readonly beside?: Readonly<Record<string, string>>;
  };
}

const NOP = "ready:\n  test.nop: []\n";
const after = (requisite: string): string => `done:\n  test.nop:\n    - require:\n      - ${requisite}\n`;
const motd = (...args: string[]): string =>
  `/etc/motd:\n  file.managed:\n${args.map((each) => `    ${each}\n`).join("")}`;

export const CODES = {
  "jinja-syntax": {
    summary: "Jinja cannot parse a file",
    description:
      "It covers SLS files, the templates that states render, and all that those load. Salt also needs each of them to be UTF-8.",
    example: { wrong: `{% if grains.id %}\n${NOP}`, right: `{% if grains.id %}\n${NOP}{% endif %}\n` },
  },
  "yaml-syntax": {
    summary: "Salt's loader rejects the YAML of some Jinja branch",
    description:
      "It covers SLS files and what `import_yaml`, `import_json` and `load_yaml` load. Beyond what any YAML parser rejects, it finds a second document, tabs, unknown tags, control characters and a bare `=`. It reports the first mistake of a file, and is silent about a state that Jinja prints whole lines into.",
    example: { wrong: "ready\n  test.nop: []\n", right: NOP },
  },
  "duplicate-key": {
    summary: "A file has an ID, a key or an anchor twice",
    description:
      "It is an error where one is printed whenever the other is. Under conditions that differ they may exclude each other, so it is silent. A fixed key in a loop whose items are not known is a warning.",
    example: {
      wrong: "{% for user in ['ann', 'bo'] %}\nready:\n  test.nop: []\n{% endfor %}\n",
      right: "{% for user in ['ann', 'bo'] %}\nready-{{ user }}:\n  test.nop: []\n{% endfor %}\n",
    },
  },
  "undefined-alias": {
    summary: "An alias has no anchor",
    description: "YAML takes any value that starts with `*` for an alias, so a glob needs quotes.",
    example: {
      wrong: "ready:\n  test.nop:\n    - name: *conf\n",
      right: "ready:\n  test.nop:\n    - name: '*conf'\n",
    },
  },
  "changed-value": {
    summary: "YAML turns a value into another",
    description:
      "Without quotes, `4.20` is 4.2, `2:10.5` is 130.5, and `0644` is 644. It reports any number in base 60, a fraction in a version, and a leading zero in text or in a template's `context`. A state's own `mode: 0644` is sound.",
    example: {
      wrong: "agent:\n  test.nop:\n    - version: 4.20\n",
      right: "agent:\n  test.nop:\n    - version: '4.20'\n",
    },
  },
  "invalid-state": {
    summary: "A state or a declaration has the wrong shape",
    description:
      "An ID needs a mapping of functions, and a function needs a list of arguments. A missing dash or colon breaks that, and so does an `if` around all of the list. `include` and `exclude` need a list, and `extend` a mapping.",
    example: { wrong: "ready:\n  test.nop:\n    name: x\n", right: "ready:\n  test.nop:\n    - name: x\n" },
  },
  "invalid-file": {
    summary: "A top file or a pillar file has the wrong shape",
    description:
      "A top file maps each environment to targets, and each target to a list. A pillar file is a mapping.",
    example: {
      path: "top.sls",
      wrong: "base:\n  '*': web\n",
      right: "base:\n  '*':\n    - web\n",
      beside: { "web.sls": NOP },
    },
  },
  "duplicate-module": {
    summary: "An ID has two functions of one module",
    description: "Salt keeps one function of each module under an ID.",
    example: {
      wrong: "ready:\n  test.nop: []\n  test.succeed_without_changes: []\n",
      right: `${NOP}done:\n  test.succeed_without_changes: []\n`,
    },
  },
  "invalid-requisite": {
    summary: "A requisite is not a list of targets",
    description:
      "Each item is an ID, or one `module: name`. Salt 3006 verifies only `require`, `watch`, `prereq` and `onchanges`, so for the others it is an error only under `--salt 3008`.",
    example: { wrong: NOP + after("test.nop: ready"), right: NOP + after("test: ready") },
  },
  "misindented-argument": {
    summary: "The keys of an argument line up with it",
    description:
      "After a dash, keys need four more spaces to be inside `context`, `defaults` or the like. With two, they are arguments of the state.",
    example: {
      wrong: "ready:\n  test.nop:\n    - context:\n      port: 80\n",
      right: "ready:\n  test.nop:\n    - context:\n        port: 80\n",
    },
  },
  "duplicate-argument": {
    summary: "A state has an argument twice, with different values",
    description: "Salt keeps the last. Of two `require` lists, the first is lost.",
    example: {
      wrong: "ready:\n  test.nop:\n    - order: 1\n    - order: last\n",
      right: "ready:\n  test.nop:\n    - order: last\n",
    },
  },
  "unknown-function": {
    summary: "Neither Salt nor the tree has a function",
    description:
      "It covers states, and calls such as `salt['x.y']()` in Jinja. The tree's `_states` and `_modules` count. An unknown module is a warning if it is a slip away from a known one, and otherwise an [external name](#external-name).",
    example: { wrong: "ready:\n  test.nopp: []\n", right: NOP },
  },
  "unknown-argument": {
    summary: "A state function does not take an argument",
    description:
      "Without `**kwargs`, the whole run stops at that state. With them, Salt passes over the argument, so only a near miss of a real name is reported, as a warning, and not one that the state's template may read. In Jinja it covers the keywords of the common execution functions.",
    example: {
      wrong: "ready:\n  grains.exists:\n    - name: id\n    - delimter: ':'\n",
      right: "ready:\n  grains.exists:\n    - name: id\n    - delimiter: ':'\n",
    },
  },
  "invalid-argument": {
    summary: "`file.managed` cannot render its source with an argument",
    description:
      "`template` must name a language that Salt has, and `context` and `defaults` must be mappings.",
    example: {
      wrong: motd("- source: salt://motd", "- template: jinja2"),
      right: motd("- source: salt://motd", "- template: jinja"),
      beside: { motd: "Welcome\n" },
    },
  },
  "missing-argument": {
    summary: "A state lacks an argument that its function needs",
    description: "It is silent where `extend`, `use` or Jinja could give it.",
    example: {
      wrong: "/etc/link:\n  file.symlink:\n    - force: True\n",
      right: "/etc/link:\n  file.symlink:\n    - target: /etc/motd\n",
    },
  },
  "missing-sls": {
    summary: "An include, a top file or a requisite names no SLS",
    description:
      "It is an error for a name in one of the tree's own folders. In pillar, where secrets often lie in another root, that takes a near miss too, and so it does if a script of the tree spells the path out. A missing first part is an [external name](#external-name), unless it is a slip away from one that the tree has.",
    example: {
      wrong: "include:\n  - web.con\n",
      right: "include:\n  - web.conf\n",
      beside: { "web/conf.sls": NOP },
    },
  },
  "missing-file": {
    summary: "A source or a Jinja import names no file",
    description:
      "Of a list of sources, one must exist. Since other file roots and builds often add files, a missing source is an error only where the tree has a near miss of it.",
    example: {
      wrong: motd("- source: salt://web/motd"),
      right: motd("- source: salt://web/files/motd"),
      beside: { "web/files/motd": "Welcome\n" },
    },
  },
  "missing-state": {
    summary: "A requisite or an `extend` names no state",
    description:
      "It is an error where all the states of the run can be seen. Where Jinja or an SLS from outside could make the target, only a near miss is reported, as a warning.",
    example: { wrong: NOP + after("test: raedy"), right: NOP + after("test: ready") },
  },
  "not-included": {
    summary: "A requisite's target is not applied together with it",
    description:
      "No include and no target of a top file has both. It is an error where a top file surely gives some minion the one without the other.",
    example: {
      wrong: after("test: ready"),
      right: `include:\n  - base\n${after("test: ready")}`,
      beside: { "base.sls": NOP },
    },
  },
  "external-name": {
    summary: "A name is from outside the tree",
    description:
      "Another formula or an extension may have it. Such a name gets at most one warning in a run. [Declare it](check.md#names-from-outside-the-tree) to say that it exists.",
    example: { wrong: `include:\n  - apache\n${NOP}`, right: NOP },
  },
  "conflicting-id": {
    summary: "Two SLS files of one run have the same ID",
    description:
      "A run is an SLS with its includes, or what one target of a top file applies, with what `'*'` does.",
    example: {
      wrong: `include:\n  - base\n${NOP}`,
      right: `include:\n  - base\nextend:\n  ready:\n    test.nop:\n      - order: 1\n`,
      beside: { "base.sls": NOP },
    },
  },
  "requisite-cycle": {
    summary: "States wait for each other",
    description:
      "A requisite matches names as well as IDs, so a state can match itself. On 3008 a requisite on an SLS also covers what that includes; a cycle that needs this is a warning.",
    example: {
      wrong: `ready:\n  test.nop:\n    - require:\n      - test: done\n${after("test: ready")}`,
      right: NOP + after("test: ready"),
    },
  },
  "undefined-name": {
    summary: "Jinja reads a name that nothing defines",
    description:
      "A template is checked against what each state gives it, where all of that can be seen. It is an error where the value is needed. It is a warning where it is only assigned or passed on, and in a template's branch that the state may rule out.",
    example: {
      wrong: "{% set port = 80 %}\nport-{{ prot }}:\n  test.nop: []\n",
      right: "{% set port = 80 %}\nport-{{ port }}:\n  test.nop: []\n",
    },
  },
  "missing-export": {
    summary: "An imported file does not define the name",
    description: "It is an error if the name's value is needed.",
    example: {
      wrong: "{% from 'map.jinja' import prot %}\nport-{{ prot }}:\n  test.nop: []\n",
      right: "{% from 'map.jinja' import port %}\nport-{{ port }}:\n  test.nop: []\n",
      beside: { "map.jinja": "{% set port = 80 %}\n" },
    },
  },
  "import-cycle": {
    summary: "Files import or include each other",
    description: "It counts only the tags that stand outside every `if`, loop and macro.",
    example: {
      path: "map.jinja",
      wrong: "{% import 'map.jinja' as defaults %}\n{% set port = 80 %}\n",
      right: "{% set port = 80 %}\n",
      beside: { "a.sls": "{% from 'map.jinja' import port %}\nport-{{ port }}:\n  test.nop: []\n" },
    },
  },
  "unknown-filter": {
    summary: "Salt's Jinja has no such filter or test",
    description: "Those that the tree's own Python registers count.",
    example: {
      wrong: "{{ 'READY' | lowercase }}:\n  test.nop: []\n",
      right: "{{ 'READY' | lower }}:\n  test.nop: []\n",
    },
  },
  "macro-call": {
    summary: "A macro is called with the wrong arguments",
    description:
      "It finds too many arguments, an unknown keyword, and a missing argument or body that the macro always needs.",
    example: {
      wrong: "{% macro id(name) %}{{ name }}-ready{% endmacro %}\n{{ id(nmae='web') }}:\n  test.nop: []\n",
      right: "{% macro id(name) %}{{ name }}-ready{% endmacro %}\n{{ id(name='web') }}:\n  test.nop: []\n",
    },
  },
  "lost-set": {
    summary: "A `set` in a loop is lost when the turn ends",
    description:
      "It is reported where nothing in the same turn reads the new value, and a line after the loop reads the old one.",
    example: {
      wrong:
        "{% set last = 0 %}\n{% for port in [80] %}{% set last = port %}{% endfor %}\nport-{{ last }}:\n  test.nop: []\n",
      right:
        "{% set ns = namespace(last=0) %}\n{% for port in [80] %}{% set ns.last = port %}{% endfor %}\nport-{{ ns.last }}:\n  test.nop: []\n",
    },
  },
  "colon-in-key": {
    summary: "`pillar.get` or `grains.get` is given a path",
    description: "In Jinja these are plain mappings. Only Salt's own functions follow `a:b`.",
    example: {
      wrong: "port-{{ pillar.get('web:port', 80) }}:\n  test.nop: []\n",
      right: "port-{{ salt['pillar.get']('web:port', 80) }}:\n  test.nop: []\n",
    },
  },
  "not-checked": {
    summary: "A file could not be checked",
    description:
      "It is past one of the [limits](safety.md#limits) on size and nesting, cannot be read, or changes Jinja's delimiters.",
  },
} as const satisfies Record<string, Explanation>;

export type Code = keyof typeof CODES;

export const isCode = (name: string): name is Code => Object.hasOwn(CODES, name);
