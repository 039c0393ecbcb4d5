ca:
  server: ca1
