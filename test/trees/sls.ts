import { posix } from "node:path";

export const indent = (lines, width) => lines.map((line) => " ".repeat(width) + line);
export const textOf = (lines) => `${lines.join("\n")}\n`;
export const loop = (header, lines) => [`{%- for ${header} %}`, ...lines, "{%- endfor %}"];

/** A state being generated. `id` is what Salt sees, and `idText` is how its own file writes that. */
export class State {
  /** The lines of each requisite list, by keyword. */
  requisites = {};

  constructor(sls, { id, idText = id, fn, name, nameText = name, args = [] }) {
    Object.assign(this, { sls, id, idText, fn, name, module: fn.split(".")[0] });
    this.args = [...(nameText ? [`- name: ${nameText}`] : []), ...args];
  }

  addRequisite(kind, ...lines) {
    this.requisites[kind] = [...(this.requisites[kind] ?? []), ...lines];
  }

  get lines() {
    const lists = Object.entries(this.requisites).flatMap(([kind, items]) => [
      `- ${kind}:`,
      ...indent(items, 2),
    ]);
    const args = [...this.args, ...lists];
    const call = this.sls.random.chance(0.05)
      ? [`${this.module}:`, `  - ${this.fn.split(".")[1]}`]
      : [args.length > 0 ? `${this.fn}:` : this.fn];
    return [`${this.idText}:`, ...indent([...call, ...indent(args, 2)], 2)];
  }
}

/** An SLS file being generated. It writes each reference in one of the spellings that reach the target. */
export class Sls {
  /** Jinja statements at the top of the file. */
  head = new Set();
  /** The files that it includes, and the lines that say so. */
  included = new Set();
  includeLines = [];
  /** States, and lists of lines. */
  body = [];

  /** `path` is from the root of the states. `name` is what every reference asks for: `a.b` or `a/b`. */
  constructor(random, path, { slashes = false } = {}) {
    const stem = path.replace(/(\/init)?\.sls$/, "");
    const name = slashes ? stem : stem.replaceAll("/", ".");
    Object.assign(this, { random, path, name, folder: posix.dirname(path) });
  }

  state(fields) {
    const state = new State(this, fields);
    this.body.push(state);
    return state;
  }

  add(...lines) {
    this.body.push({ lines });
  }

  /** `{{ tplroot }}`, once the file sets it. */
  tplroot() {
    this.head = new Set(["{%- set tplroot = tpldir.split('/')[0] %}", ...this.head]);
    return "{{ tplroot }}";
  }

  include(other) {
    if (other === this || this.included.has(other)) return;
    this.included.add(other);
    const spellings = [other.name, other.name];
    if (this.folder !== "." && !`${this.name}${other.name}`.includes("/")) {
      const prefix = `${this.folder.replaceAll("/", ".")}.`;
      const rest = other.name.slice(prefix.length);
      if (other.name.startsWith(prefix)) spellings.push(`.${rest}`, `.${rest}`, `{{ slsdotpath }}.${rest}`);
      else if (!this.folder.includes("/") && this.random.chance(0.3)) spellings.push(`..${other.name}`);
    }
    this.includeLines.push(`- ${this.random.pick(spellings)}`);
  }

  /** A salt:// URL of a path from the root. */
  url(path) {
    if (!path.startsWith(`${this.folder}/`) || this.random.chance(0.55)) return `salt://${path}`;
    const variable = this.random.pick(["tpldir", "slspath", "tplroot"]);
    if (variable === "tplroot") return `salt://${this.tplroot()}${path.slice(path.indexOf("/"))}`;
    return `salt://{{ ${variable} }}${path.slice(this.folder.length)}`;
  }

  /** A Jinja expression for a path from the root. */
  jinjaPath(path) {
    if (!path.startsWith(`${this.folder}/`) || this.random.chance(0.55)) return `"${path}"`;
    const rest = path.slice(this.folder.length);
    const variable = this.random.pick(["tpldir", "slspath", "tplroot", "."]);
    // An earlier load may have moved the base of relative paths.
    if (variable === ".") return this.head.size === 0 ? `".${rest}"` : `"${path}"`;
    if (variable !== "tplroot") return `${variable} ~ "${rest}"`;
    this.tplroot();
    return `tplroot ~ "${path.slice(path.indexOf("/"))}"`;
  }

  import(path, name, withContext = this.random.chance(0.6)) {
    if ([...this.head].some((line) => line.includes(` import ${name} `))) return;
    const from = this.jinjaPath(path);
    this.head.add(`{%- from ${from} import ${name} ${withContext ? "with context " : ""}%}`);
  }

  /** One item of a requisite list that names `state`. */
  reference(state) {
    const isSameText = state.sls === this || (state.sls.folder === this.folder && !/sls /.test(state.idText));
    const id = isSameText && this.random.chance(0.8) ? state.idText : state.id;
    if (id.includes("tplroot")) this.tplroot();
    if (state.name && this.random.chance(0.15)) return `- ${state.module}: ${state.name}`;
    return this.random.chance(0.15) ? `- ${id}` : `- ${state.module}: ${id}`;
  }

  get text() {
    const includes = this.includeLines.length > 0 ? ["include:", ...indent(this.includeLines, 2)] : [];
    const parts = [[...this.head], includes, ...this.body.map(({ lines }) => lines)];
    return parts
      .filter((lines) => lines.length > 0)
      .map(textOf)
      .join("\n");
  }
}
