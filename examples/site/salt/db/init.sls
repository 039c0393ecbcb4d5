postgresql:
  pkg.installed: []

{% for name, owner in pillar.get('databases', {}).iteritems() %}
create-{{name}}:
  cmd.run:
    - name: createdb -O {{ owner }} {{ name }}
    - user: postgres
    - require:
      - pkg: postgersql
{% endfor %}
