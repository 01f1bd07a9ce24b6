# From the project's root: docker compose -f deploy/compose.yaml up --build
name: agent-debugger

services:
  agent-debugger:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    environment:
      # Blank means unset: an admin token is then made and printed once, in the first start's log.
      AGENT_ADMIN_TOKEN: ${AGENT_ADMIN_TOKEN:-}
      AGENT_INGEST_TOKEN: ${AGENT_INGEST_TOKEN:-}
      AGENT_ENCRYPTION_KEY: ${AGENT_ENCRYPTION_KEY:-}
      # For TLS, mount the two files and name them as the container sees them.
      AGENT_TLS_CERT: ${AGENT_TLS_CERT:-}
      AGENT_TLS_KEY: ${AGENT_TLS_KEY:-}
      AGENT_TRUSTED_PROXIES: ${AGENT_TRUSTED_PROXIES:-}
    ports:
      - "127.0.0.1:4200:4200" # API
      - "127.0.0.1:4201:4201" # Dashboard
      - "127.0.0.1:4317:4317" # OTLP/gRPC
      - "127.0.0.1:4318:4318" # OTLP/HTTP
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true
    restart: unless-stopped
    stop_grace_period: 30s

volumes:
  data:
