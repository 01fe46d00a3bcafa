# docs/running.md says how to set the three secrets, scale the workers and make a backup.
name: scalerel

x-connections: &connections
  SCALEREL_DATABASE_URL: postgresql://scalerel:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/scalerel
  SCALEREL_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0

x-scalerel: &scalerel
  build: .
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  web:
    <<: *scalerel
    command: [scalerel, serve, --host, 0.0.0.0, --port, "8000", --no-browser, --workers, "0"]
    environment:
      <<: *connections
      SCALEREL_TOKEN: ${SCALEREL_TOKEN:?set it in .env}
    ports:
      - 127.0.0.1:8000:8000
    depends_on:
      postgres: {condition: service_healthy}
      redis: {condition: service_healthy}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen('http://127.0.0.1:8000/api/health')
      interval: 10s
      timeout: 10s
      start_period: 60s

  worker:
    <<: *scalerel
    command: [scalerel, worker]
    environment: *connections
    volumes:
      - compiled:/home/scalerel/.cache
    deploy:
      replicas: 2
    depends_on:
      web: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -m, scalerel.worker.probe]
      interval: 60s
      timeout: 30s
      start_period: 60s

  postgres:
    image: postgres:17
    user: postgres
    restart: unless-stopped
    environment:
      POSTGRES_USER: scalerel
      POSTGRES_DB: scalerel
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, scalerel]
      interval: 5s
      timeout: 5s
      start_period: 30s

  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes:
      - redis:/data
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 5s
      timeout: 5s

volumes:
  compiled:
  postgres:
  redis:
