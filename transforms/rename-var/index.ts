import { defineTransform } from "salt-codemod/internal";

export default defineTransform({ name: "rename-var", summary: "To do", plan() {} });
