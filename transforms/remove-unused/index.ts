import { defineTransform } from "salt-codemod/internal";

export default defineTransform({ name: "remove-unused", summary: "To do", plan() {} });
