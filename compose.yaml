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
    TABWIRE_PROVIDER:
    TABWIRE_API:
    TABWIRE_MODEL:
    TABWIRE_CONTEXT_TOKENS:
    TABWIRE_TOKEN:
    TABWIRE_JWT_SECRET:
    TABWIRE_METRICS_TOKEN:
    # Only those of the server's own provider are read. See docs/providers.md.
    OPENAI_API_KEY:
    OPENAI_BASE_URL:
    OPENAI_CUSTOM_HEADERS:
    OPENAI_ORG_ID:
    OPENAI_PROJECT_ID:
    ANTHROPIC_API_KEY:
    ANTHROPIC_BASE_URL:
    ANTHROPIC_CUSTOM_HEADERS:
    ANTHROPIC_WORKSPACE_ID:
    GEMINI_API_KEY:
    GEMINI_BASE_URL:
    GEMINI_CUSTOM_HEADERS:
    GROQ_API_KEY:
    GROQ_BASE_URL:
    GROQ_CUSTOM_HEADERS:
    MISTRAL_API_KEY:
    MISTRAL_BASE_URL:
    MISTRAL_CUSTOM_HEADERS:
    TOGETHER_API_KEY:
    TOGETHER_BASE_URL:
    TOGETHER_CUSTOM_HEADERS:
    AZURE_OPENAI_API_KEY:
    AZURE_OPENAI_BASE_URL:
    AZURE_OPENAI_CUSTOM_HEADERS:
    AZURE_OPENAI_ENDPOINT:
    OPENROUTER_API_KEY:
    OPENROUTER_BASE_URL:
    OPENROUTER_CUSTOM_HEADERS:
    OLLAMA_API_KEY:
    OLLAMA_BASE_URL:
    OLLAMA_CUSTOM_HEADERS:
    LLAMACPP_API_KEY:
    LLAMACPP_BASE_URL:
    LLAMACPP_CUSTOM_HEADERS:
    LMSTUDIO_API_KEY:
    LMSTUDIO_BASE_URL:
    LMSTUDIO_CUSTOM_HEADERS:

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
