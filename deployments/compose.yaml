# Prefect on PostgreSQL, a worker and SeaweedFS. docs/containers.md lists the variables.
name: wattloom

x-wattloom: &wattloom
  image: wattloom:${WATTLOOM_TARGET:-cpu}
  pull_policy: never
  init: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-client: &client
  <<: *wattloom
  environment:
    WATTLOOM_CONFIG: /site/wattloom.toml
    PREFECT_API_URL: http://prefect:4200/api
    PREFECT_API_AUTH_STRING: admin:${UI_PASSWORD:?}
    AWS_ENDPOINT_URL: http://seaweedfs:8333
    AWS_ACCESS_KEY_ID: admin
    AWS_SECRET_ACCESS_KEY: ${S3_ADMIN_SECRET:?}
    AWS_DEFAULT_REGION: us-east-1
    AWS_EC2_METADATA_DISABLED: "true"
  volumes:
    - ${WATTLOOM_SITE:?the absolute path of the folder with wattloom.toml}:/site:ro

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: prefect
      POSTGRES_DB: prefect
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [database]
    healthcheck:
      # Over TCP, since the image's first start answers on its socket before it is ready.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=prefect]
      interval: 5s
      start_period: 2m

  prefect:
    <<: *wattloom
    build:
      context: ..
      target: ${WATTLOOM_TARGET:-cpu}
    pull_policy: build
    restart: unless-stopped
    entrypoint: [prefect, server, start, --host, 0.0.0.0, --port, "4200"]
    environment:
      PREFECT_SERVER_API_AUTH_STRING: admin:${UI_PASSWORD:?}
      PREFECT_SERVER_DATABASE_DRIVER: postgresql+asyncpg
      PREFECT_SERVER_DATABASE_HOST: postgres
      PREFECT_SERVER_DATABASE_PORT: "5432"
      PREFECT_SERVER_DATABASE_NAME: prefect
      PREFECT_SERVER_DATABASE_USER: prefect
      PREFECT_SERVER_DATABASE_PASSWORD: ${DATABASE_PASSWORD:?}
      PREFECT_UI_API_URL: /api
      PREFECT_UI_STATIC_DIRECTORY: /tmp/prefect-ui
    ports: ["${WATTLOOM_BIND:-127.0.0.1}:4200:4200"]
    networks: [default, database]
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:4200/api/health")
      interval: 10s
      start_period: 3m

  seaweedfs:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    stop_grace_period: 30s
    # The filer serves objects without credentials, so only S3 listens beyond the container.
    command:
      - server
      - -dir=/data
      - -ip=127.0.0.1
      - -ip.bind=127.0.0.1
      - -master.peers=none
      - -master.telemetry=false
      - -master.volumePreallocate=false
      - -master.volumeSizeLimitMB=256
      - -volume.max=0
      - -s3
      - -s3.ip.bind=0.0.0.0
      - -s3.port=8333
      - -s3.port.iceberg=0
      - -s3.config=/etc/s3.json
    configs:
      - {source: identities, target: /etc/s3.json}
    volumes: ["seaweedfs:/data"]
    ports: ["${WATTLOOM_BIND:-127.0.0.1}:8333:8333"]
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8333/healthz"]
      interval: 10s
      start_period: 2m

  provision:
    <<: *client
    command: [provision, --buckets, synthetic, private]
    depends_on:
      prefect: {condition: service_healthy}
      seaweedfs: {condition: service_healthy}

  worker:
    <<: *client
    restart: unless-stopped
    stop_grace_period: 1m
    entrypoint: [prefect, worker, start, --pool, wattloom, --type, process, --install-policy, never]
    env_file:
      # The sources' credentials, such as EPIAS_PASSWORD or the variable of an env:NAME.
      - path: ${WATTLOOM_SITE:?}/sources.env
        required: false
    depends_on:
      provision: {condition: service_completed_successfully}

configs:
  identities:
    content: |
      {"identities": [
        {"name": "admin",
         "credentials": [{"accessKey": "admin", "secretKey": "${S3_ADMIN_SECRET:?}"}],
         "actions": ["Admin", "Read", "Write", "List"]},
        {"name": "reader",
         "credentials": [{"accessKey": "reader", "secretKey": "${S3_READER_SECRET:?}"}],
         "actions": ["Read:synthetic", "List:synthetic"]}
      ]}

networks:
  database: {internal: true}

volumes:
  postgres:
  seaweedfs:
