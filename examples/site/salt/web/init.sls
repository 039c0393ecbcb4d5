{% from 'web/map.jinja' import web %}

include:
  - .tls

nginx:
  pkg.installed: []
  service.running:
    - watch:
      - file: nginx-conf

nginx-conf:
  file.managed:
    - name: /etc/nginx/conf.d/site.conf
    - source: salt://web/files/site.conf
    - template: jinja
    - user: {{ web.user }}
    {% if grains.os_family == 'RedHat' %}
    - mode: 644
    {% endif %}
