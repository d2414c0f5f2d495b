# The full image has the compiler that better-sqlite3 needs where it has no prebuilt binary.
FROM node:22-bookworm AS build
WORKDIR /opt/samovar
COPY . .
RUN npm ci && npm prune --omit=dev --ignore-scripts && rm -r src scripts

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install -y --no-install-recommends bubblewrap ca-certificates tini \
  && rm -rf /var/lib/apt/lists/* \
  && install -d -o node -g node -m 700 /data \
  && ln -s /opt/samovar/dist/cli/main.js /usr/local/bin/samovar
COPY --from=build /opt/samovar /opt/samovar

ENV SAMOVAR_HOME=/data SAMOVAR_HOST=0.0.0.0
USER node
WORKDIR /data
VOLUME /data
EXPOSE 8420
HEALTHCHECK --start-period=30s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.SAMOVAR_PORT || 8420}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
# tini reaps what MCP servers and hooks leave behind.
ENTRYPOINT ["tini", "--", "samovar"]
CMD ["start"]
