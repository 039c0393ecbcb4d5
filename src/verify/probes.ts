import { addTo } from "../base/maps.ts";
import type { Span, Tag, Template } from "../jinja/ast.ts";
import { type Conditional, conditionalsIn } from "../jinja/conditions.ts";
import { firstIndex, spanAt, spansOver } from "../jinja/source.ts";

/** Where `driver/probes.py` puts its probes in a template, and by which numbers. */
export class Probes {
  readonly count: number;
  readonly #template: Template;
  readonly #statements: readonly Tag[];
  readonly #conditionals = new Map<Tag, { conditional: Conditional; probe: number }[]>();

  constructor(template: Template) {
    this.#template = template;
    this.#statements = template.tags.filter(
      ({ kind, name }) => kind === "statement" && !/^(?:end)?raw$/.test(name),
    );
    let next = this.#statements.length + 1;
    for (const tag of template.tags)
      for (const conditional of conditionalsIn(tag)) {
        addTo(this.#conditionals, tag, { conditional, probe: next });
        next += 2;
      }
    this.count = next;
  }

  /** The probe that a render passes if it renders the text at an offset. A tag goes with what follows it. */
  at(offset: number): number {
    const tag = spanAt(this.#template.tags, offset);
    const operands = ((tag && this.#conditionals.get(tag)) ?? [])
      .flatMap(({ conditional: { consequent, alternate }, probe }) => [
        { operand: consequent, probe },
        { operand: alternate, probe: probe + 1 },
      ])
      .flatMap(({ operand, probe }) =>
        operand && operand.start <= offset && offset < operand.end
          ? { probe, size: operand.end - operand.start }
          : [],
      );
    const [innermost] = operands.sort((a, b) => a.size - b.size);
    const after = firstIndex(this.#statements, ({ start }) => start > offset);
    return innermost?.probe ?? (tag?.name === "break" || tag?.name === "continue" ? after - 1 : after);
  }

  /** The probe that opens what a test guards. */
  ofTest(tag: Tag, test: Span): number {
    const inline = this.#conditionals.get(tag)?.find(({ conditional }) => conditional.test === test);
    return inline?.probe ?? this.at(tag.start);
  }

  /** An offset in each part of a span that may be rendered without the others. */
  partsOf(span: Span): number[] {
    const { source, tags } = this.#template;
    const touched = spansOver(tags, span);
    const touches = ({ start, end }: Span): boolean => start < span.end && span.start < end;
    const edges = [span.start, ...touched.flatMap(({ start, end }) => [start, end])];
    // A changed test is tried only by taking both of its operands.
    const operands = touched
      .flatMap((tag) => this.#conditionals.get(tag) ?? [])
      .flatMap(({ conditional: { consequent, alternate, test } }) =>
        [consequent, alternate].flatMap((part) =>
          part && (touches(part) || touches(test)) ? part.start : [],
        ),
      );
    const isWritten = (edge: number): boolean =>
      edge >= span.start && source.slice(edge, span.end).trim() !== "";
    const offsets = [...edges.filter(isWritten), ...operands];
    return offsets.length > 0 ? offsets : [span.start];
  }
}
