ARG NODE_IMAGE=node:22-bookworm-slim

FROM ${NODE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json .npmrc ./
RUN npm ci --ignore-scripts --loglevel=error
COPY . .
# The same files as in the npm package, with the lockfile's dependencies.
RUN npm pack --loglevel=error \
 && mkdir /opt/faultline \
 && tar -xzf faultline-*.tgz -C /opt/faultline --strip-components=1 \
 && npm prune --omit=dev --ignore-scripts --loglevel=error \
 && mv node_modules /opt/faultline/

FROM ${NODE_IMAGE}
RUN apt-get update \
 && apt-get install -y --no-install-recommends ca-certificates git \
 && rm -rf /var/lib/apt/lists/* \
 && install -d -o node -g node /data \
 && ln -s /opt/faultline/bin/faultline.mjs /usr/local/bin/faultline
COPY --from=build /opt/faultline /opt/faultline
ENV FAULTLINE_DATA_DIR=/data FAULTLINE_LOG_FORMAT=json HOST=0.0.0.0 PORT=3000
USER node
WORKDIR /data
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["faultline"]
CMD ["start", "--no-worker"]
