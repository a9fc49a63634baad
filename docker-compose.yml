# PostgreSQL, a server and any number of workers. docs/operating.md says how to start it.
name: optrack

x-optrack: &optrack
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

# Workers look for a suite under the path that it has on the server.
x-project: &project
  type: bind
  source: ${OPTRACK_PROJECT_DIR:?set it to the folder that holds optrack.toml and the suites}
  target: /project
  read_only: true

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: optrack
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to the output of openssl rand -hex 24}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [storage]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, optrack]
      interval: 5s
      retries: 12

  server:
    <<: *optrack
    command: [serve, --listen, "0.0.0.0:8080", --settings, /project/optrack.toml, --workers, "0"]
    environment:
      OPTRACK_DATABASE: postgres://optrack:${POSTGRES_PASSWORD:?}@database/optrack
      OPTRACK_WORKER_TOKEN: ${OPTRACK_WORKER_TOKEN:?set it to the output of openssl rand -hex 24}
      # For the bot. Without a value, each is passed on only if it is set.
      OPTRACK_PUBLIC_URL:
      GITHUB_TOKEN:
      GITHUB_WEBHOOK_SECRET:
      GITHUB_API_URL:
    ports:
      - ${OPTRACK_LISTEN:-127.0.0.1:8080}:8080
    volumes:
      - *project
      - mirrors:/work
    networks: [default, storage]
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/healthz"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *optrack
    command: [worker]
    environment:
      OPTRACK_SERVER: http://server:8080
      OPTRACK_TOKEN: ${OPTRACK_WORKER_TOKEN:?}
      OPTRACK_METER: ${OPTRACK_METER:-auto}
      # Shared, so that no container builds while another measures.
      OPTRACK_HOST_DIR: /host
    volumes:
      - *project
      - builds:/work
      - host:/host
    depends_on:
      server:
        condition: service_healthy
    healthcheck:
      test: [CMD, curl, --fail, --silent, "http://server:8080/healthz"]
      interval: 30s

networks:
  storage:
    internal: true

volumes:
  database:
  mirrors:
  builds:
  host:
