# Two replicas behind nginx, at http://localhost:8080. They share nothing. See docs/hosting.md.

x-replica: &replica
  build: .
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Longer than TABWIRE_DRAIN_SECONDS.
  stop_grace_period: 30s
  environment:
    # Safe because the replicas publish no port, and nginx overwrites X-Forwarded-For.
    FORWARDED_ALLOW_IPS: "*"
    TABWIRE_PUBLIC_URL:
    TABWIRE_ALLOW_PROVIDERS:
    TABWIRE_MODEL:
    TABWIRE_TOKEN:
    TABWIRE_METRICS_TOKEN:
    OPENAI_API_KEY:
    OPENAI_BASE_URL:

services:
  tabwire-1: *replica
  tabwire-2: *replica
  nginx:
    image: nginx:stable-alpine
    restart: unless-stopped
    ports: ["8080:8080"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/nginx.conf:ro"]
    depends_on:
      # nginx looks the replicas' addresses up only as it starts.
      tabwire-1: { condition: service_healthy, restart: true }
      tabwire-2: { condition: service_healthy, restart: true }
