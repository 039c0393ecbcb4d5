import { defineTransform } from "salt-codemod/internal";

export default defineTransform({ name: "rename-key", summary: "To do", plan() {} });
