import { suggestion } from "../../base/suggest.ts";
import { flagOf, resolveOption } from "../../transform/options.ts";
import type { Transform } from "../../transform/transform.ts";
import type { Setting } from "./settings-file.ts";

/** Options checked against a transform. By default they are spelled as flags are: `ping-timeout: 3`. */
export function readOptions(
  written: Setting,
  transform: Transform,
  spell = (name: string): string => flagOf(name).slice(2),
): Record<string, unknown> {
  const declared = new Map(
    Object.entries(transform.options ?? {}).map(([name, spec]) => [spell(name), { name, spec }]),
  );
  const options: Record<string, unknown> = {};
  for (const [key, setting] of written.entries()) {
    const keys = [...declared.keys()];
    const others = `It takes ${keys.join(", ") || "none"}`;
    const { name, spec } =
      declared.get(key) ??
      setting.fail(`${transform.name} has no option ${key}. ${suggestion(key, keys, others)}`);
    const value =
      spec.type === "boolean"
        ? setting.boolean()
        : spec.type === "list"
          ? setting.items().map((item) => item.text())
          : setting.text();
    try {
      options[name] = resolveOption(key, spec, value);
    } catch (error) {
      setting.blame(error);
    }
  }
  return options;
}
