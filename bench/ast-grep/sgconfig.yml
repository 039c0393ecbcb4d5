ruleDirs: [rules]
languageGlobs:
  yaml: ["*.sls"]
