const unchanged = (minion) => minion;

export const LAYOUT = [
  {
    transform: "format",
    weight: 2,
    pick: ({ random }) => ({
      jinjaQuotes: random.pick([undefined, "single", "double"]),
      trimStatements: random.chance(0.6),
    }),
    expected: unchanged,
  },
  {
    transform: "add-header",
    weight: 1,
    pick: ({ random }) => ({
      text: random.pick([
        "Managed by Salt",
        "Copyright: Example\n\nSee LICENSE",
        "Not {{ code }} or {# this #}",
      ]),
    }),
    expected: unchanged,
  },
];
