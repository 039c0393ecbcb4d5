/** A half-open range of UTF-16 offsets into a source text. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** The settings of a Jinja environment that change what a template prints. */
export interface JinjaOptions {
  readonly trimBlocks?: boolean;
  readonly lstripBlocks?: boolean;
}

export interface Template {
  readonly source: string;
  /** These nodes tile the source: each starts where the one before it ends. */
  readonly body: readonly TemplateNode[];
  /** Every tag, comments and `raw` delimiters included, in source order. */
  readonly tags: readonly Tag[];
  /** Integers such as `0600`. Jinja2 3 rejects a template that has one; they are kept to be mended. */
  readonly legacyIntegers: readonly Literal[];
}

export type WhitespaceControl = "" | "-" | "+";

/** One `{{ }}`, `{% %}` or `{# #}`, delimiters included. */
export interface Tag extends Span {
  readonly kind: "output" | "statement" | "comment";
  /** A statement's first word, such as `elif` or `endraw`. Empty for the other kinds. */
  readonly name: string;
  readonly open: WhitespaceControl;
  readonly close: WhitespaceControl;
  /** The outermost expressions in the tag, in source order, assignment targets and defaults included. */
  readonly expressions: readonly Expression[];
}

export type TemplateNode = Text | Comment | Output | Statement | Branch | Scope;

export interface Text extends Span {
  readonly type: "Text";
  /** The part that whitespace control, `trim_blocks` and `lstrip_blocks` leave. It may be empty. */
  readonly printed: Span;
}

export interface Comment extends Span {
  readonly type: "Comment";
  readonly tag: Tag;
}

/** `{{ expression }}`. */
export interface Output extends Span {
  readonly type: "Output";
  readonly tag: Tag;
  readonly expression: Expression;
}

/** A tag that has no body. */
export type Statement = Span & { readonly tag: Tag } & (
    | { readonly type: "Set"; readonly target: Expression; readonly value: Expression }
    | { readonly type: "Do"; readonly expression: Expression }
    | { readonly type: "Print" }
    | { readonly type: "LoopControl" }
    | { readonly type: "Include" | "Extends"; readonly template: Expression; readonly withContext: boolean }
    | {
        /** `import`, `from`, `import_yaml`, `import_json` or `import_text`: see `tag.name`. */
        readonly type: "Import";
        readonly template: Expression;
        readonly bindings: readonly ImportBinding[];
        readonly withContext: boolean;
      }
  );

export interface ImportBinding {
  /** The name in the imported file. Absent where the whole file is bound. */
  readonly imported: string | undefined;
  readonly local: string;
  /** Where its first name starts, and where `local` does. They differ under `from … import a as b`. */
  readonly start: number;
  readonly localStart: number;
}

/** An `if` or a `for`: a render prints one of its arms. */
export interface Branch extends Span {
  readonly type: "If" | "For";
  /** The last arm is always the `else`, written or not. A loop has two: its body, and no turn at all. */
  readonly arms: readonly Arm[];
  readonly endTag: Tag;
}

/** Spans the body alone. An `else` that is not written is empty, at the start of the end tag. */
export interface Arm extends Span {
  /** Absent for an `else` that is not written. */
  readonly tag: Tag | undefined;
  /** The condition of an `if` or `elif`, or what a `for` runs over. Absent for an `else`. */
  readonly test: Expression | undefined;
  /** The variables of a `for`. */
  readonly target: Expression | undefined;
  readonly body: readonly TemplateNode[];
}

/** A tag with one body: `raw`, `macro`, `call`, `filter`, `set`, `with`, `block`, `load_yaml` and so on. */
export interface Scope extends Span {
  readonly type: "Scope";
  /** `tag.name` says which. */
  readonly tag: Tag;
  readonly endTag: Tag;
  /** The name that it defines: a macro, a block, or the plain variable of `set` or `load_*`. */
  readonly name: string | undefined;
  /** The names that it binds inside its body: parameters, or the variables of `with`. */
  readonly parameters: readonly string[];
  /** Where a macro's name starts, and then each parameter of a macro or a `call` block. */
  readonly nameStarts?: readonly number[];
  /** Set on a `block` that does not go on from the lines above it: it follows `extends`, is in another body, or is part of a line. */
  readonly isApart?: true;
  /** The body of `raw` is one `Text`, or nothing. */
  readonly body: readonly TemplateNode[];
}

export interface Literal extends Span {
  readonly type: "Literal";
  /** Adjacent strings are one literal, with escapes resolved. */
  readonly value: string | number | boolean | null;
  /** A canonical spelling, for a number that `value` cannot tell from another: a float, or a huge integer. */
  readonly exact?: string;
}

/** An argument of a call, filter or test. The span includes the keyword or the stars. */
export interface CallArgument extends Span {
  readonly keyword: string | undefined;
  readonly spread: "" | "*" | "**";
  readonly value: Expression;
}

export type Expression =
  | Literal
  | (Span &
      (
        | { readonly type: "Name"; readonly name: string }
        /** Brackets that only group. A tuple's brackets belong to the `Tuple`. */
        | { readonly type: "Group"; readonly expression: Expression }
        | { readonly type: "List" | "Tuple"; readonly items: readonly Expression[] }
        | { readonly type: "Dict"; readonly pairs: readonly { key: Expression; value: Expression }[] }
        /** `object.name`. `object.0` is an `Item`. */
        | { readonly type: "Attribute"; readonly object: Expression; readonly name: string }
        | { readonly type: "Item"; readonly object: Expression; readonly key: Expression }
        | { readonly type: "Slice"; readonly bounds: readonly (Expression | undefined)[] }
        | { readonly type: "Call"; readonly callee: Expression; readonly args: readonly CallArgument[] }
        | {
            readonly type: "Filter";
            /** Absent for the first filter of a `filter` or `set` block. */
            readonly operand: Expression | undefined;
            readonly name: string;
            readonly args: readonly CallArgument[];
          }
        | {
            readonly type: "Test";
            readonly operand: Expression;
            readonly name: string;
            readonly negated: boolean;
            readonly args: readonly CallArgument[];
          }
        | { readonly type: "Unary"; readonly operator: "not" | "-" | "+"; readonly operand: Expression }
        | {
            readonly type: "Binary";
            readonly operator: "or" | "and" | "+" | "-" | "~" | "*" | "/" | "//" | "%" | "**";
            readonly left: Expression;
            readonly right: Expression;
          }
        | {
            readonly type: "Compare";
            readonly left: Expression;
            readonly comparisons: readonly { operator: CompareOperator; right: Expression }[];
          }
        | {
            readonly type: "Conditional";
            readonly consequent: Expression;
            readonly test: Expression;
            readonly alternate: Expression | undefined;
          }
      ));

export type CompareOperator = "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "not in";
