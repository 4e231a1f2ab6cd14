# PostgreSQL, a server and workers on one machine. docs/reference/install.md says how to make the secrets.
name: nanashi

x-settings: &settings
  # The database's network does not leave this machine, so it needs no TLS.
  NANASHI_DATABASE: postgres://nanashi@database/nanashi?sslmode=disable
  PGPASSFILE: /run/secrets/pgpass
  NANASHI_OPS_LISTEN: 127.0.0.1:8301

x-nanashi: &nanashi
  build: ../..
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  volumes: [/tmp] # A release is put together here, and may not fit in memory.
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  ulimits: {core: 0} # A core dump would hold records.
  healthcheck:
    test: [CMD, nanashi, health, "http://127.0.0.1:8301/readyz"]
    interval: 10s
    start_period: 5m # An upgrade may have to migrate the database.

services:
  database:
    image: postgres:15
    restart: unless-stopped
    stop_grace_period: 1m
    shm_size: 1g
    command:
      - postgres
      - --max_connections=200 # A nanashi process opens up to 24.
      # These keep records out of PostgreSQL's log.
      - --log_parameter_max_length=0
      - --log_error_verbosity=terse
    environment:
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres-password
    secrets: [postgres-password, pgpass]
    configs: [{source: create-database, target: /docker-entrypoint-initdb.d/nanashi.sql}]
    volumes: ["database:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # By TCP, which is closed until the database has been created.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      start_period: 1m

  server:
    <<: *nanashi
    command: [serve]
    environment:
      <<: *settings
      NANASHI_LISTEN: :8443
      NANASHI_HOST: ${NANASHI_HOST:?set it in .env to the name on the certificate}
      NANASHI_TLS_CERT: /run/secrets/chain.pem
      NANASHI_TLS_KEY: /run/secrets/key.pem
      NANASHI_JOBS: 0 # They are left to the workers.
    secrets: [pgpass, chain.pem, key.pem]
    ports: ["8443:8443"]
    networks: [default, database]
    depends_on:
      database: {condition: service_healthy}

  worker:
    <<: *nanashi
    command: [worker]
    environment: *settings
    secrets: [pgpass]
    networks: [database]
    depends_on:
      server: {condition: service_healthy} # It makes the tables.

networks:
  database: {internal: true}

volumes:
  database:

configs:
  create-database:
    # Runs once, on an empty volume. nanashi's role is no superuser.
    content: |
      \set password `cut -d : -f 5 /run/secrets/pgpass`
      CREATE ROLE nanashi LOGIN PASSWORD :'password';
      CREATE DATABASE nanashi OWNER nanashi ENCODING 'UTF8' TEMPLATE template0;

secrets:
  postgres-password: {file: secrets/postgres-password}
  pgpass: {file: secrets/pgpass}
  chain.pem: {file: secrets/chain.pem}
  key.pem: {file: secrets/key.pem}
