# First run `npm run secrets`, then `docker compose up --build -d`. See docs/deploy.md.
name: toolgate

x-environment: &environment
  NATS_URL: nats://nats:4222
  TOOLGATE_HOST: 0.0.0.0
  TOOLGATE_HEALTH_PORT: '9464'
  TOOLGATE_PUBLIC_URL: ${TOOLGATE_PUBLIC_URL:-http://127.0.0.1:8080}
  OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: ${OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:-}
  OTEL_TRACES_SAMPLER: parentbased_traceidratio
  OTEL_TRACES_SAMPLER_ARG: ${OTEL_TRACES_SAMPLER_ARG:-1}

x-container: &container
  image: toolgate
  pull_policy: never
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  environment: *environment

x-service: &service
  <<: *container
  restart: unless-stopped
  # A connector gives the calls in each of its two worker groups a minute to end.
  stop_grace_period: 140s
  depends_on:
    nats: { condition: service_healthy }
    database-users: { condition: service_completed_successfully }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then((r) => process.exit(+!r.ok))"]
    interval: 10s
    start_period: 60s

services:
  gateway:
    <<: *service
    command: [node, dist/gateway.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/gateway.env
    environment:
      <<: *environment
      TOOLGATE_PROXY_HOPS: ${TOOLGATE_PROXY_HOPS:-0}
      NATS_PUBLIC_URLS: ${NATS_PUBLIC_URLS:-nats://nats:4222}
      NATS_WEBSOCKET_URL: ws://nats:8443
    ports: ['${TOOLGATE_LISTEN:-127.0.0.1:8080}:8080']

  workspace:
    <<: *service
    command: [node, dist/workspace.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/workspace.env

  policy:
    <<: *service
    command: [node, dist/policy.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/policy.env

  approval:
    <<: *service
    command: [node, dist/approval.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/approval.env

  connector:
    <<: *service
    command: [node, dist/connector.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/connector.env

  billing:
    <<: *service
    command: [node, dist/billing.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/billing.env

  guide-generator:
    <<: *service
    command: [node, dist/guide-generator.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/guide-generator.env

  trigger:
    <<: *service
    command: [node, dist/trigger.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/trigger.env

  audit:
    <<: *service
    command: [node, dist/audit.js]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/audit.env

  database-users:
    <<: *container
    build: { context: ., dockerfile: deploy/Dockerfile }
    pull_policy: build
    command: [node, dist/toolgate.js, deploy, database]
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/setup.env
    depends_on:
      mongodb: { condition: service_healthy }

  # Its log holds the first owner's link.
  apply:
    <<: *container
    command: [node, dist/toolgate.js, deploy, apply, /config/toolgate.yaml, --directory, /tmp]
    env_file:
      - ${TOOLGATE_SECRETS:-deploy/secrets}/setup.env
      # What the configuration refers to as ${NAME}.
      - { path: '${TOOLGATE_SECRETS:-deploy/secrets}/config.env', required: false }
    volumes: ['${TOOLGATE_CONFIG:-./deploy/toolgate.yaml}:/config/toolgate.yaml:ro']
    depends_on: [gateway]

  nats:
    image: nats:2.12-alpine
    restart: unless-stopped
    command: [--config, /etc/nats/nats.conf]
    volumes:
      - ./deploy/nats.conf:/etc/nats/nats.conf:ro
      - ${TOOLGATE_SECRETS:-./deploy/secrets}/nats-accounts.conf:/etc/nats/nats-accounts.conf:ro
      - nats:/data
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, 'http://127.0.0.1:8222/healthz']
      interval: 3s
      start_period: 60s

  mongodb:
    image: mongo:8.0
    hostname: mongodb
    restart: unless-stopped
    env_file: ${TOOLGATE_SECRETS:-deploy/secrets}/mongodb.env
    # A replica set needs a key. With one member, it can be a new one at each start.
    entrypoint: [bash, -ec]
    command:
      - |
        head -c 48 /dev/urandom | base64 > /data/configdb/key
        chmod 400 /data/configdb/key
        chown mongodb /data/configdb/key
        exec docker-entrypoint.sh mongod --replSet toolgate --keyFile /data/configdb/key --bind_ip_all --slowOpSampleRate 0
    volumes: ['mongodb:/data/db']
    healthcheck:
      test:
        - CMD-SHELL
        - |
          mongosh --quiet --host mongodb --eval '
            db.getSiblingDB("admin").auth(process.env.MONGO_INITDB_ROOT_USERNAME, process.env.MONGO_INITDB_ROOT_PASSWORD);
            if (!db.hello().setName) rs.initiate({ _id: "toolgate", members: [{ _id: 0, host: "mongodb:27017" }] });
            quit(db.hello().isWritablePrimary ? 0 : 1)'
      interval: 10s
      start_period: 60s

  jaeger:
    profiles: [observe]
    image: jaegertracing/all-in-one:1.62.0
    ports: ['127.0.0.1:16686:16686']
    environment:
      COLLECTOR_OTLP_HTTP_HOST_PORT: 0.0.0.0:4318

  prometheus:
    profiles: [observe]
    image: prom/prometheus:v3.5.0
    ports: ['127.0.0.1:9090:9090']
    volumes:
      - ./deploy/monitoring/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/monitoring/alerts.yml:/etc/prometheus/alerts.yml:ro

  grafana:
    profiles: [observe]
    image: grafana/grafana:12.1.0
    ports: ['127.0.0.1:3000:3000']
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: 'true'
      GF_AUTH_DISABLE_LOGIN_FORM: 'true'
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: 'true'
    volumes:
      - ./deploy/monitoring/grafana:/etc/grafana/provisioning:ro
      - ./deploy/monitoring/dashboard.json:/etc/grafana/dashboards/toolgate.json:ro

volumes:
  nats:
  mongodb:
