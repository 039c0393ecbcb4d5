root_key:
  x509.private_key_managed:
    - name: /etc/pki/ca.key

root_crt:
  x509.certificate_managed:
    - name: /etc/pki/ca.crt
    - signing_private_key: /etc/pki/ca.key
    - CN: Fleet CA
    - basicConstraints: critical, CA:true
    - days_valid: 3650
    - timeout: 30
