# The nearest that ast-grep comes to add-arg: append to the argument list of each file.managed without a backup.
id: add-arg
language: yaml
rule:
  kind: block_sequence
  pattern: $ARGUMENTS
  inside:
    kind: block_node
    inside:
      kind: block_mapping_pair
      has: { field: key, regex: '^file\.managed$' }
  not:
    has: { kind: block_sequence_item, regex: "^- +backup:" }
fix: |-
  $ARGUMENTS
  - backup: minion
