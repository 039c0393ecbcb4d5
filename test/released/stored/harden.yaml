version: 1
name: harden
description: Gate certificates on the CA, and protect private keys
steps:
  - cert-ca-gate: { require-valid-cert: true }
  - add-arg:
      function: x509.private_key_managed
      arg: backup
      value: True
    summary: Back up private keys before they are replaced
  - ./transforms/private-keys.js: { suffix: .key }
