// What Salt's loader makes of a scalar without quotes. It is YAML 1.1, but drops an integer's leading zeros and keeps dates as text.

const TYPES = [
  ["null", /^(?:~|null|Null|NULL)$/],
  ["boolean", /^(?:yes|Yes|YES|no|No|NO|true|True|TRUE|false|False|FALSE|on|On|ON|off|Off|OFF)$/],
  ["integer", /^[-+]?(?:0b[01_]+|0[0-7_]+|0|[1-9][\d_]*(?::[0-5]?\d)*|0x[\da-fA-F_]+)$/],
  ["float", /^(?:(?:[-+]?\d[\d_]*\.[\d_]*|\.\d[\d_]*)(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/],
] as const;

export function plainScalarType(text: string): (typeof TYPES)[number][0] | "string" {
  return TYPES.find(([, spelling]) => spelling.test(text))?.[0] ?? "string";
}

/** How Python prints the number that a scalar loads as: `4.2` for `4.20`, and `1342` for `22:22`. */
export function printedNumber(text: string): string | undefined {
  const type = /^\d[\d:.]*$/.test(text) ? plainScalarType(text) : "string";
  if (type === "string") return undefined;
  const value = text.split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  if (type === "integer") return text.includes(":") ? String(value) : text.replace(/^0+(?=\d)/, "");
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}

/** Equal for two plain keys that Python takes for one, as `yes`, `true` and `1`. A string's starts with a quote. */
export function keyIdentity(text: string): string {
  const type = plainScalarType(text);
  if (type === "boolean") return /^(?:yes|true|on)$/i.test(text) ? "1" : "0";
  return type === "string"
    ? `'${text}`
    : type === "null"
      ? "null"
      : (printedNumber(text)?.replace(/\.0$/, "") ?? text);
}
