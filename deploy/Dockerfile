# From the repository's root: docker build -f deploy/Dockerfile -t toolgate .
FROM node:24-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
COPY apps/console/package.json apps/console/
COPY scripts/package.json scripts/
RUN npm ci --omit=dev --ignore-scripts --no-audit
COPY . .
RUN node scripts/build.mjs --release
# The workspaces' packages, such as esbuild and React, were for the build alone.
RUN npm pkg delete workspaces && npm prune --omit=dev --ignore-scripts --no-audit

FROM node:24-bookworm-slim
WORKDIR /app
ENV NODE_ENV=production PATH=/app/node_modules/.bin:$PATH TOOLGATE_HOST=0.0.0.0
# As in the first line of the `toolgate` command: calls then end before the collector has to move them.
# That line's `--initial-old-space-size` is left out, since NODE_OPTIONS may not hold it.
ENV NODE_OPTIONS="--max-semi-space-size=16 --v8-pool-size=1"
# Also as in that line: glibc would keep freed memory apart for each of V8's threads.
ENV MALLOC_ARENA_MAX=1
COPY --from=build /app/package.json /app/LICENSE ./
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
# It confines commands where the container is allowed user namespaces. See docs/commands.md.
RUN apt-get update && apt-get install --yes --no-install-recommends bubblewrap \
  && rm -rf /var/lib/apt/lists/*
RUN ln -s /app/dist/toolgate.js /usr/local/bin/toolgate
# By number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 8080 9464
CMD ["node", "dist/gateway.js"]
