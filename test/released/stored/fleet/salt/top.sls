base:
  'ca*':
    - ca.server
  'web*':
    - web.ssl
  'db*':
    - db.ssl
