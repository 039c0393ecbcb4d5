import { defineTransform } from "salt-codemod/internal";

export default defineTransform({ name: "move-file", summary: "To do", plan() {} });
