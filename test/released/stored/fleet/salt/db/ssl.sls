{% from 'ca/map.jinja' import CA %}

{% for role in ['primary', 'replica'] %}
/etc/pki/db-{{ role }}.key:
  x509.private_key_managed: []

/etc/pki/db-{{ role }}.crt:
  x509.certificate_managed:
    - ca_server: {{ CA.server }}
    - signing_policy: db
    - private_key: /etc/pki/db-{{ role }}.key
    {%- if role == 'primary' %}
    - subjectAltName: DNS:db.example.org
    {%- endif %}
{% endfor %}
