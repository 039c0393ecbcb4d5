dhparam:
  cmd.run:
    - name: openssl dhparam -out /etc/nginx/dh.pem 2048
    - creates: /etc/nginx/dh.pem
    - require_in:
      - file: nginx-conf
