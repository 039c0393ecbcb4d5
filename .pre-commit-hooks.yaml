- id: salt-codemod
  name: salt-codemod
  description: Rewrite Salt files with a transform or a recipe, which args names first
  entry: salt-codemod apply
  args: [lint-fix]
  language: node
  files: \.(sls|jinja|jinja2|j2)$
  # A run locks the tree, and a change in one file may need another.
  require_serial: true
- id: salt-codemod-format
  name: salt-codemod format
  description: Even out the layout of Salt files, without changing what they load to
  entry: salt-codemod apply format
  language: node
  files: \.(sls|jinja|jinja2|j2)$
  # A run locks the tree.
  require_serial: true
- id: salt-codemod-check
  name: salt-codemod check
  description: Find what would break a Salt run
  entry: salt-codemod check
  language: node
  # A change to one file, or its removal, can break another.
  pass_filenames: false
  always_run: true
