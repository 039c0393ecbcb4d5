/** The part of jscodeshift that the adapter uses. The package has no types of its own. */
declare module "jscodeshift" {
  export interface Collection {
    nodes(): unknown[];
    toSource(): string;
  }

  interface Definition {
    readonly type: unknown;
    bases(name: string): Definition;
    field(name: string, type: unknown): Definition;
    finalize(): void;
  }

  export interface Core {
    (ast: unknown): Collection;
    readonly types: {
      readonly Type: { def(name: string): Definition };
      readonly namedTypes: Record<string, unknown>;
    };
    readonly match: unknown;
    registerMethods(methods: Record<string, (this: Collection, ...args: never[]) => Collection>): void;
  }

  const core: Core;
  export default core;
}
