# NOT RUN: no container engine was at hand. `pnpm test:install` does cover packing and installing.
# From the repository's root: docker build -f deploy/Dockerfile -t twinseal .
FROM node:24-bookworm AS build
WORKDIR /source
COPY . .
RUN npm install --global pnpm@10 \
 && pnpm install --frozen-lockfile --ignore-scripts \
 && pnpm pack --out /twinseal.tgz \
 && npm install --prefix /opt/twinseal /twinseal.tgz

FROM node:24-bookworm-slim
COPY --from=build /opt/twinseal /opt/twinseal
RUN install -d -o node -g node -m 0700 /data
ENV PATH=/opt/twinseal/node_modules/.bin:$PATH TWINSEAL_DATA_DIR=/data TWINSEAL_HTTP_HOST=0.0.0.0
USER node
VOLUME /data
EXPOSE 8080 1883
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:8080/health').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["twinseal"]
CMD ["serve"]
