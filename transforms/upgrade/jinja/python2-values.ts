import {
  defineTransform,
  type Expression,
  JinjaCode,
  methodCall,
  saltFunctionOf,
  ungrouped,
} from "salt-codemod/internal";

export default defineTransform({
  name: "python2-values",
  summary: "Report Jinja code that relies on how Python 2 treated bytes and None",
  description:
    "Under Python 3, the result of `encode()` prints as `b'...'`, codecs such as `base64` are gone from " +
    "`encode()` and `decode()`, and ordering `None` against a number fails to render.",
  limits: ["It only reports, and sees `None` only where the comparison itself gives it as a default."],
  since: "3001",
  files: (path, tree) => tree.index.isRendered(path),
  prefilter: /\.(?:en|de)code\(|[Nn]one\s*\)*\s*[<>]|[<>]=?\s*[Nn]one\b/,
  file(document, { warn }) {
    const code = JinjaCode.of(document);
    for (const expression of code.expressions) {
      const at = code.placeOf(expression);
      const call = methodCall(expression);
      const parent = code.parentOf(expression);
      if (call?.name === "encode" || call?.name === "decode") {
        const codec = call.args[0]?.value;
        const isPrinted =
          code.nodeOf(expression)?.type === "Output" ||
          (parent?.type === "Binary" && parent.operator === "~");
        if (codec?.type === "Literal" && /^(?:base64|hex)$/.test(String(codec.value))) {
          const message = `Python 3 has no ${codec.value} codec for text. Use a filter such as \`base64_${call.name}\``;
          warn(at, "python2-codec", message);
        } else if (call.name === "encode" && isPrinted && !saltFunctionOf(call)) {
          warn(at, "printed-bytes", "the result of `encode()` prints as `b'...'`. Remove the call");
        }
      } else if (expression.type === "Compare" && !(parent?.type === "Binary" && parent.operator === "and")) {
        const { left, comparisons } = expression;
        const orders = comparisons.some(({ operator }) => /[<>]/.test(operator));
        if (orders && [left, ...comparisons.map(({ right }) => right)].some(defaultsToNone))
          warn(
            at,
            "ordered-none",
            "Python 3 fails when it orders `None`. Give a default of the other side's type",
          );
      }
    }
  },
});

function defaultsToNone(side: Expression): boolean {
  const node = ungrouped(side);
  const hasDefault = node.type === "Call" || (node.type === "Filter" && node.name === "default");
  const value = hasDefault ? node.args.at(-1)?.value : node;
  return value?.type === "Literal" && value.value === null;
}
