version: 1
state_roots: [salt]
pillar_roots: [pillar]
exclude:
  - salt/vendor/**
jinja_sls_env:
  trim_blocks: false
  lstrip_blocks: false
options:
  cert-ca-gate: { ping-timeout: 5 }
profiles:
  - minion: web1.example.com
