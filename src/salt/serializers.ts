// The filters that print a value so that Salt's YAML loader reads it back.

/** These keep a value's type. */
export const TYPED_SERIALIZERS: ReadonlySet<string> = new Set(["json", "tojson", "yaml", "yaml_encode"]);

/** With those that make it text. */
export const SERIALIZERS: ReadonlySet<string> = new Set([...TYPED_SERIALIZERS, "yaml_dquote", "yaml_squote"]);
