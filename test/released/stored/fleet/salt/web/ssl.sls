{% from 'ca/map.jinja' import CA %}

web_key:
  x509.private_key_managed:
    - name: /etc/pki/web.key
    - new: True
    {% if salt['file.file_exists']('/etc/pki/web.key') -%}
    - prereq:
      - x509: web_crt
    {%- endif %}

web_crt:
  x509.certificate_managed:
    - name: /etc/pki/web.crt
    - ca_server: {{ CA.server }}
    - signing_policy: web
    - private_key: /etc/pki/web.key
    - days_remaining: 7
    - timeout: 30
    - retry:
        attempts: 5
        interval: 30
