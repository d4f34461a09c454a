# FACTWALK_API_KEY=... docker compose up
# docs/operations.md has the other variables.
name: factwalk

x-confined: &confined
  restart: unless-stopped
  init: true
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}  # Unlike the default, it rotates.

x-server: &server
  <<: *confined
  stop_grace_period: 75s
  tmpfs: [/tmp]
  networks: [stages]
  healthcheck:
    test:
      - CMD
      - python
      - -c
      - >-
        import http.client, os;
        server = http.client.HTTPConnection("127.0.0.1", int(os.environ["FACTWALK_PORT"]));
        server.request("GET", "/readyz");
        assert server.getresponse().status == 200
    interval: 10s
    timeout: 10s
    start_period: 180s

x-inner: &inner
  FACTWALK_HOST: 0.0.0.0
  FACTWALK_WORKERS: 1 # A stage grows by replicas.
  FACTWALK_SERVICE_KEY: ${FACTWALK_SERVICE_KEY:-${FACTWALK_API_KEY:-}}

x-engine: &engine
  <<: *inner
  FACTWALK_DB: postgresql://factwalk@/factwalk?host=/var/run/postgresql
  FACTWALK_PARSER_URL: http://parser:8001
  FACTWALK_EXTRACTOR_URL: http://extractor:8002
  FACTWALK_GROUNDER_URL: http://grounder:8003
  FACTWALK_WORKERS: ${FACTWALK_BATCHES:-2}

x-after-the-rest: &after-the-rest
  parser: {condition: service_healthy}
  extractor: {condition: service_healthy}
  grounder: {condition: service_healthy}
  postgres: {condition: service_healthy}

services:
  parser:
    <<: *server
    build: {context: ., dockerfile: services/parser/Dockerfile}
    command: [python, -m, factwalk.parser]
    environment:
      <<: *inner
      FACTWALK_PORT: 8001

  extractor:
    <<: *server
    build: {context: ., dockerfile: services/extractor/Dockerfile}
    command: [python, -m, factwalk.extractor]
    environment:
      <<: *inner
      FACTWALK_PORT: 8002

  grounder:
    <<: *server
    build: {context: ., dockerfile: services/grounder/Dockerfile}
    command: [python, -m, factwalk.grounder]
    environment:
      <<: *inner
      FACTWALK_PORT: 8003
      FACTWALK_REDIS_URL: redis://redis:6379
    networks: [stages, cache]
    depends_on: [redis]

  gateway:
    <<: *server
    build: {context: ., dockerfile: gateway/Dockerfile}
    command: [factwalk, serve, --no-run-jobs]
    environment:
      <<: *engine
      FACTWALK_PORT: 8000
      FACTWALK_API_KEY: ${FACTWALK_API_KEY:?set it to a secret, such as that of openssl rand -hex 32}
      FACTWALK_READ_KEY: ${FACTWALK_READ_KEY:-}
      FACTWALK_RATE_LIMIT: ${FACTWALK_RATE_LIMIT:-}
    ports: ["${FACTWALK_PUBLISH:-127.0.0.1:8000}:8000"]
    networks: [public, stages]
    tmpfs: []
    volumes: ["socket:/var/run/postgresql", "uploads:/tmp"]  # An upload waits on disk, not in memory.
    depends_on: *after-the-rest

  worker:
    <<: *server
    build: {context: ., dockerfile: gateway/Dockerfile}
    command: [factwalk, worker]
    environment:
      <<: *engine
      FACTWALK_PORT: 8004
    volumes: ["socket:/var/run/postgresql"]
    depends_on: *after-the-rest

  # Only the grounder can reach it, and all that it holds can be made again.
  redis:
    <<: *confined
    image: redis:7.2-alpine
    user: redis
    command: [redis-server, --save, "", --maxmemory, 128mb, --maxmemory-policy, allkeys-lru]
    networks: [cache]
    healthcheck: {test: [CMD, redis-cli, ping], interval: 10s}

  # It has no network and so no password. The gateway and the worker reach it by the socket in their shared volume.
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    logging: {driver: local}
    command: [postgres, -c, shared_buffers=256MB, -c, max_connections=300, -c, log_error_verbosity=terse]
    environment: {POSTGRES_USER: factwalk, POSTGRES_DB: factwalk, POSTGRES_HOST_AUTH_METHOD: trust}
    network_mode: none
    shm_size: 256mb
    stop_grace_period: 60s
    volumes: ["store:/var/lib/postgresql/data", "socket:/var/run/postgresql"]
    # While the image sets up a new store, it answers on the socket alone.
    healthcheck: {test: [CMD, pg_isready, -h, 127.0.0.1, -U, factwalk], interval: 5s, start_period: 60s}

networks:
  public: {}
  stages: {internal: true}
  cache: {internal: true}

volumes:
  store: {}
  socket: {}
  uploads: {}
