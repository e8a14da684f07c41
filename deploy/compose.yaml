# Put EARWITNESS_URL and POSTGRES_PASSWORD (letters and digits) in a file .env beside this one.
name: earwitness

x-earwitness: &earwitness
  build: ..
  restart: unless-stopped
  init: true
  environment:
    EARWITNESS_URL: ${EARWITNESS_URL:?the https address}
    EARWITNESS_EXTERNAL_URLS: ${EARWITNESS_EXTERNAL_URLS:-}
    DATABASE_URL: postgres://earwitness:${POSTGRES_PASSWORD:?letters and digits}@postgres/earwitness
    CELERY_BROKER_URL: redis://redis
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *earwitness
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
  worker:
    <<: *earwitness
    command: [worker]
    deploy: {replicas: 2}
  postgres:
    image: postgres:17
    restart: unless-stopped
    # Terse errors leave out the values of the row that caused them.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    environment:
      POSTGRES_USER: earwitness
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, earwitness]
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]  # jobs are rows in the database
  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      EARWITNESS_URL: ${EARWITNESS_URL}
      EARWITNESS_WEB: web:8000
    ports: ["80:80", "443:443"]
    volumes: [./Caddyfile:/etc/caddy/Caddyfile:ro, caddy:/data]

volumes:
  data:
  postgres:
  caddy:
