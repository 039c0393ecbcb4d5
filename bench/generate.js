// Salt trees for the benchmark, as maps from paths to text. The same size always gives the same tree.

const FILES_IN_A_FORMULA = 10;

const MASTER = `file_roots:
  base:
    - /srv/salt

pillar_roots:
  base:
    - /srv/pillar

peer:
  .*:
    - x509.sign_remote_certificate
`;

const managed = (id) => `${id}:
  file.managed:
    - name: /etc/app/${id}.conf
    - source: salt://app/files/${id}.conf
    - user: root
    - mode: '0644'
`;

/** Each shape of state, with how often it occurs. `app` names the formula. */
const STATES = [
  [
    18,
    (id, app) => `${id}:
  file.managed:
    - name: {{ ${app}.config_dir }}/${id}.conf
    - source: salt://${app}/files/${id}.conf.jinja
    - template: jinja
    - user: root
    {%- if grains['os_family'] == 'Debian' %}
    - group: adm
    {%- else %}
    - group: wheel
    {%- endif %}
    - mode: '0640'
    - require:
      - pkg: ${app}_package
`,
  ],
  [
    6,
    (id, app) => `{% for name, site in salt['pillar.get']('${app}:sites', {}).items() %}
${id}_{{ name }}:
  file.managed:
    - name: {{ ${app}.config_dir }}/sites/{{ name }}
    - contents: |
        # Managed by Salt
        listen {{ site.get('port', 80) }}
    - makedirs: True
{% endfor %}
`,
  ],
  [
    18,
    (id, app) => `# The service does not make its own folders.
${id}:
  file.directory:
    - name: /var/lib/${app}/${id}
    - user: {{ ${app}.user }}
    - mode: '0750'
    - makedirs: True
`,
  ],
  [
    14,
    (id, app) => `${id}:
  pkg.installed:
    - pkgs:
      - ${app}-common
      {%- for package in ${app}.extra_packages %}
      - {{ package }}
      {%- endfor %}
`,
  ],
  [
    14,
    (id, app) => `{% if ${app}.get('enabled', True) %}
${id}:
  service.running:
    - name: {{ ${app}.service }}
    - enable: True
    - watch:
      - pkg: ${app}_package
{% else %}
${id}:
  service.dead:
    - name: {{ ${app}.service }}
{% endif %}
`,
  ],
  [
    14,
    (id, app) => `${id}:
  cmd.run:
    - name: /usr/bin/${app} migrate --config {{ ${app}.config_dir }}
    - runas: {{ ${app}.user }}
    - unless: test -e /var/lib/${app}/${id}.done
`,
  ],
  [
    8,
    (id, app) => `${id}:
  user.present:
    - name: {{ ${app}.user }}
    - shell: /usr/sbin/nologin
    - groups: {{ ${app}.groups | json }}
`,
  ],
  // What lint-fix mends: tight braces, a bare mode, a trailing space.
  [
    5,
    (id, app) => `${id}:
  file.managed:
    - name: {{${app}.config_dir}}/${id}.env
    - contents_pillar: ${app}:environment${" "}
    - mode: 644
`,
  ],
  // What upgrade mends.
  [
    3,
    (id, app) => `{% for name, job in ${app}.jobs.iteritems() %}
${id}_{{ name }}:
  cmd.run:
    - name: {{ job.command | yaml_dquote }}
    - user: {{ ${app}.user }}
{% endfor %}
`,
  ],
].flatMap(([weight, state]) => Array(weight).fill(state));

const certificate = (app) => `{% from 'ca/map.jinja' import CA %}

${app}_key:
  x509.private_key_managed:
    - name: /etc/pki/${app}.key

${app}_crt:
  x509.certificate_managed:
    - name: /etc/pki/${app}.crt
    - ca_server: {{ CA.server }}
    - signing_policy: ${app}
    - private_key: /etc/pki/${app}.key
    - days_remaining: 7
    - timeout: 30
    - retry:
        attempts: 5
        interval: 30
`;

const map = (app) => `{% set ${app} = salt['grains.filter_by']({
    'default': {
        'config_dir': '/etc/${app}', 'service': '${app}', 'user': '${app}',
        'groups': [], 'extra_packages': [], 'jobs': {},
    },
    'RedHat': {'service': '${app}d'},
}, base='default', merge=salt['pillar.get']('${app}:lookup')) %}
`;

const pillar = (app) => `${app}:
  environment: LANG=C.UTF-8
  sites:
    main:
      port: {{ 443 if grains.get('tls') else 80 }}
`;

/** Gives whole numbers below a limit, by Park and Miller's generator. */
function seeded() {
  let state = 20_110_319;
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % limit;
  };
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const top = (names) => `base:\n  '*':\n${names.map((name) => `    - ${name}\n`).join("")}`;

function formula(app, hasCertificate, below) {
  const parts = times(FILES_IN_A_FORMULA - 2, (index) => `part${index}`);
  const part = (name) =>
    [
      `{% from '${app}/map.jinja' import ${app} with context %}\n`,
      ...times(1 + below(7), (index) => STATES[below(STATES.length)](`${app}_${name}_${index}`, app)),
    ].join("\n");
  const includes = parts.map((name) => `  - .${name}\n`).join("");
  return [
    [`pillar/${app}.sls`, pillar(app)],
    [`salt/${app}/map.jinja`, map(app)],
    [
      `salt/${app}/init.sls`,
      `include:\n${includes}\n${app}_package:\n  pkg.installed:\n    - name: ${app}\n\n${managed(app)}`,
    ],
    ...parts.map((name, index) => [
      `salt/${app}/${name}.sls`,
      hasCertificate && index === 0 ? certificate(app) : part(name),
    ]),
  ];
}

/** A fleet's repository of about that many SLS files. One formula in twenty asks the CA for a certificate. */
export function fleet(files) {
  const below = seeded();
  const apps = times(Math.ceil(files / FILES_IN_A_FORMULA), (index) => `app${index}`);
  return Object.fromEntries([
    ["etc/salt/master", MASTER],
    ["salt/top.sls", top(apps)],
    ["salt/ca/map.jinja", "{% set CA = {\n    'server': pillar.get('ca_server', 'ca')\n} %}\n"],
    ["pillar/top.sls", top(apps)],
    ...apps.flatMap((app, index) => formula(app, index % 20 === 0, below)),
  ]);
}

export function smallFile() {
  return { "salt/app.sls": managed("app") };
}

/** One file of that many states. */
export function longFile(states) {
  const below = seeded();
  return {
    "salt/app.sls": times(states, (index) => STATES[below(STATES.length)](`state${index}`, "app")).join("\n"),
  };
}

/** One `if` with that many arms, each holding a state. */
export function elifChain(arms) {
  const arm = (index) =>
    `{% ${index ? "elif" : "if"} grains.id == 'host${index}' %}\n${managed(`host${index}`)}`;
  return { "salt/app.sls": `${times(arms, arm).join("")}{% endif %}\n` };
}

/** Every file includes `common` and requires its state, so that moving or renaming that edits them all. */
export function sharingOneState(files) {
  const user = (index) => [
    `salt/app${Math.floor(index / FILES_IN_A_FORMULA)}/part${index}.sls`,
    `include:\n  - common\n\n${managed(`part${index}`)}    - require:\n      - pkg: common_package\n`,
  ];
  return Object.fromEntries([
    ["salt/top.sls", top(["common"])],
    ["salt/common.sls", "common_package:\n  pkg.installed:\n    - name: common\n"],
    ...times(files, user),
  ]);
}
