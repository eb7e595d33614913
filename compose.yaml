# The settings come from a file named .env beside this one. docs/operating.md shows how to make it.
name: faultline

x-faultline: &faultline
  image: faultline
  env_file: .env
  init: true
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  logging: &logging
    driver: json-file
    options: { max-size: 20m, max-file: "5" }

x-environment: &environment
  DATABASE_URL: postgres://faultline:${POSTGRES_PASSWORD:?Set it in .env}@postgres/faultline
  FAULTLINE_SECRET: ${FAULTLINE_SECRET:?Set it in .env}

services:
  postgres:
    image: postgres:17-bookworm
    restart: unless-stopped
    command: [postgres, -c, jit=off, -c, max_connections=300]
    shm_size: 256m
    environment:
      POSTGRES_USER: faultline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    logging: *logging
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, faultline]
      interval: 2s
      retries: 60

  web:
    <<: *faultline
    build: .
    command: [start, --no-worker]
    environment: *environment
    # On loopback only: a reverse proxy brings it to the public.
    ports: ["127.0.0.1:${WEB_PORT:-3000}:3000"]
    volumes: ["web:/data"]
    depends_on:
      postgres: { condition: service_healthy }
    healthcheck:
      test:
        - CMD
        - node
        - -e
        - "fetch(`http://127.0.0.1:$${process.env.PORT}/api/v1/health`).then((reply) => process.exit(reply.ok ? 0 : 1))"
      interval: 10s
      timeout: 30s
      start_period: 3m

  worker:
    <<: *faultline
    # The web service builds the image.
    pull_policy: never
    command: [worker]
    environment:
      <<: *environment
      FAULTLINE_SANDBOX: docker
    # Sandboxes are containers of the host's daemon. Whoever holds its socket is root on the host.
    volumes: ["cache:/data", "${DOCKER_SOCKET:-/var/run/docker.sock}:/var/run/docker.sock"]
    group_add: ["${DOCKER_GID:?Set it in .env}"]
    # A worker that is told to stop finishes its trials first, for up to an hour.
    stop_grace_period: 61m
    depends_on:
      web: { condition: service_healthy }

volumes:
  database:
  web:
  cache:
