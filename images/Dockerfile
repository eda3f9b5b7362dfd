# Built from the repository root. The default target is the student's image; `--target slim` has only Node.
# Slow layers come first and depend on little, so that a source change rebuilds in seconds.

FROM node:24-bookworm-slim AS base
# The Node image's `yarn` is a JavaScript package manager: the name is Hadoop's here.
RUN rm -f /usr/local/bin/yarn /usr/local/bin/yarnpkg \
 && groupmod --new-name hadoop node \
 && usermod --login hadoop --home /home/hadoop --move-home --shell /bin/bash node \
 && install -d -o hadoop -g hadoop /data /data/logs /home/hadoop/shared

FROM base AS sqlite-version
COPY package-lock.json /tmp/
RUN node -p "require('/tmp/package-lock.json').packages['node_modules/better-sqlite3'].version" >/version

# The compiler runs only where better-sqlite3 has no prebuilt binary to fetch.
FROM base AS sqlite
RUN apt-get update && apt-get install -y --no-install-recommends g++ make python3
WORKDIR /sqlite
COPY --from=sqlite-version /version .
RUN npm init -y && npm install --ignore-scripts "better-sqlite3@$(cat version)" \
 && cd node_modules/better-sqlite3 && JOBS=max npm run install

FROM base AS tools
RUN mkdir -p /usr/share/man/man1 \
 && apt-get update \
 && apt-get install -y --no-install-recommends \
      curl less nano openjdk-17-jdk-headless procps python-is-python3 python3 \
 && ln -s /usr/lib/jvm/java-17-openjdk-* /usr/lib/jvm/default \
 && rm -rf /usr/lib/jvm/default/jmods /usr/share/doc/* /var/lib/apt/lists/*
