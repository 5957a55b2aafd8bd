# Copy .env.example to .env and set POSTGRES_PASSWORD. docs/deployment.md has the rest.
name: propure

x-propure: &propure
  build: .
  env_file: .env
  environment:
    DATABASE_URL: postgres://propure@postgres:5432/propure
    # Apart from the address, so that it may hold any character.
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    REDIS_URL: redis://redis:6379/0
    PROPURE_HOME: /data
  volumes:
    - home:/data # uploads on their way to a worker, and the secret key, which is made on first use
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-migrated: &migrated
  migrate:
    condition: service_completed_successfully
  redis:
    condition: service_healthy

services:
  migrate:
    <<: *propure
    command: [propure, migrate, --no-input]
    depends_on:
      postgres:
        condition: service_healthy

  web:
    <<: *propure
    command: [propure, serve, --host, 0.0.0.0, --port, "8000", --no-link]
    ports: ["127.0.0.1:8000:8000"] # for a proxy on this machine to put behind HTTPS
    depends_on: *migrated
    restart: unless-stopped
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz', timeout=8)"]
      interval: 15s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *propure
    command: [propure, worker]
    depends_on: *migrated
    restart: unless-stopped
    stop_grace_period: 30s # it hands unfinished steps back after 8
    healthcheck:
      test: [CMD, propure, doctor, --only, workers]
      interval: 60s
      timeout: 30s
      start_period: 60s

  postgres:
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: propure
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    shm_size: 256mb
    restart: unless-stopped
    healthcheck:
      # Over TCP, which the image leaves off until it has finished making the database.
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, propure]
      interval: 5s
      start_period: 60s

  redis:
    image: redis:7
    user: redis
    command: [redis-server, --save, ""] # it holds nothing that the database cannot supply again
    restart: unless-stopped
    healthcheck:
      test: [CMD, redis-cli, -p, "6379", ping]
      interval: 5s

volumes:
  home:
  postgres:
