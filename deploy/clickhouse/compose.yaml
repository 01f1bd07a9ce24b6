# Two backends on one ClickHouse, behind nginx. docs/scaling.md names the three secrets that it needs.
# From the project's root: docker compose -f deploy/clickhouse/compose.yaml up --build
name: agent-debugger-clickhouse

x-backend: &backend
  build:
    context: ../..
    dockerfile: deploy/Dockerfile
    args:
      EXTRAS: "[clickhouse]"
  environment:
    AGENT_STORE_URL: http://agent_debugger:${CLICKHOUSE_PASSWORD:?set it, with openssl rand -hex 24}@clickhouse:8123/agent_debugger
    AGENT_ENCRYPTION_KEY: ${AGENT_ENCRYPTION_KEY:?set it, with openssl rand -hex 32}
    AGENT_ADMIN_TOKEN: ${AGENT_ADMIN_TOKEN:?set it, with openssl rand -hex 24}
    AGENT_INGEST_TOKEN: ${AGENT_INGEST_TOKEN:-}
    AGENT_TRUSTED_PROXIES: 172.29.42.2
  depends_on:
    clickhouse:
      condition: service_healthy
  read_only: true
  tmpfs:
    - /tmp
    - /data:uid=10001,gid=10001,mode=0700
  cap_drop:
    - ALL
  security_opt:
    - no-new-privileges:true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  clickhouse:
    image: clickhouse/clickhouse-server:26.11
    environment:
      CLICKHOUSE_DB: agent_debugger
      CLICKHOUSE_USER: agent_debugger
      CLICKHOUSE_PASSWORD: ${CLICKHOUSE_PASSWORD:?set it, with openssl rand -hex 24}
    volumes:
      - clickhouse:/var/lib/clickhouse
      - ./quiet.xml:/etc/clickhouse-server/config.d/quiet.xml:ro
    ulimits:
      nofile: 262144
    healthcheck:
      # By name, since during its first start it listens on loopback alone.
      test: [CMD, wget, --quiet, --spider, "http://clickhouse:8123/ping"]
      interval: 3s
      retries: 40
    restart: unless-stopped

  backend-1: *backend
  backend-2: *backend

  proxy:
    image: nginx:1.28-alpine
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
    ports:
      - "127.0.0.1:4200:4200" # API
      - "127.0.0.1:4201:4200" # Dashboard
      - "127.0.0.1:4317:4317" # OTLP/gRPC
      - "127.0.0.1:4318:4200" # OTLP/HTTP
    networks:
      default:
        ipv4_address: 172.29.42.2
    depends_on:
      backend-1:
        condition: service_healthy
        restart: true
      backend-2:
        condition: service_healthy
        restart: true
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        # The proxy's address is outside the range that the others are given.
        - subnet: 172.29.42.0/24
          ip_range: 172.29.42.128/25

volumes:
  clickhouse:
