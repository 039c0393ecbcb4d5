base:
  '*':
    - ca
