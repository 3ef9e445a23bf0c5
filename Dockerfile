FROM node:24-slim AS web
WORKDIR /src
COPY package.json package-lock.json .npmrc ./
RUN npm ci
COPY tsconfig.json ./
COPY sample_data sample_data
COPY web web
RUN npm run build

FROM python:3.11-slim AS install
WORKDIR /src
COPY pyproject.toml requirements.lock README.md LICENSE ./
COPY scripts/build_hook.py scripts/
COPY server server
COPY --from=web /src/server/tabwire/static server/tabwire/static
RUN python3 -m venv /opt/tabwire && /opt/tabwire/bin/pip install --constraint requirements.lock .

FROM python:3.11-slim
COPY --from=install /opt/tabwire /opt/tabwire
USER 10001:10001
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=15s \
  CMD ["python3", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1:8765'); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"]
ENTRYPOINT ["/opt/tabwire/bin/tabwire"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8765"]
