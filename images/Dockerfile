# Built from the repository root. The default target is the student's image; `--target slim` has only Node.
# Slow layers come first and depend on little, so that a source change rebuilds in seconds.

FROM node:26-trixie-slim AS plain

FROM plain AS sqlite-version
COPY package-lock.json /tmp/
RUN node -p "require('/tmp/package-lock.json').packages['node_modules/better-sqlite3'].version" >/version

# The compiler runs only where better-sqlite3 has no prebuilt binary to fetch.
FROM plain AS sqlite
RUN apt-get update && apt-get install -y --no-install-recommends g++ make python3
ARG CFLAGS
ARG CXXFLAGS
WORKDIR /sqlite
COPY --from=sqlite-version /version .
RUN npm init -y && npm install --ignore-scripts "better-sqlite3@$(cat version)" \
 && cd node_modules/better-sqlite3 && JOBS=max npm run install

FROM plain AS build
WORKDIR /src
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund
COPY --from=sqlite /sqlite/node_modules/better-sqlite3/build/Release/better_sqlite3.node \
     node_modules/better-sqlite3/build/Release/
COPY . .
RUN npm run build && node dist/tusker.js install /opt/hadoop \
 && cp images/entrypoint.sh /opt/hadoop/libexec/ && install -d -m 1777 /opt/hadoop/logs \
 && chmod -R g+w /opt/hadoop/etc && ln -s etc/hadoop /opt/hadoop/conf

FROM plain AS base
# The Node image's `yarn` is a JavaScript package manager: the name is Hadoop's here.
# Tasks run as a second user, or /proc would lead them into the other containers of their host.
RUN rm -f /usr/local/bin/yarn /usr/local/bin/yarnpkg \
 && groupmod --new-name hadoop node \
 && usermod --login hadoop --home /home/hadoop --move-home --shell /bin/bash node \
 && useradd --gid hadoop --create-home --shell /bin/bash yarn \
 && install -d -o hadoop -g hadoop /data/dfs /data/dfs/name /data/dfs/namesecondary /data/dfs/data \
      /home/hadoop /home/hadoop/shared /opt/hadoop /faults \
 && install -d -o hadoop -g hadoop -m 775 /data /data/mapred /data/yarn
ENV HADOOP_HOME=/opt/hadoop HADOOP_CONF_DIR=/opt/hadoop/etc/hadoop LANG=C.UTF-8
ENV PATH=/opt/hadoop/bin:/opt/hadoop/sbin:$PATH
# A login shell starts its PATH afresh.
RUN echo 'PATH=/opt/hadoop/bin:/opt/hadoop/sbin:/usr/java/bin:$PATH' >/etc/profile.d/hadoop.sh
WORKDIR /home/hadoop
ENTRYPOINT ["/opt/hadoop/libexec/entrypoint.sh"]
CMD ["bash"]

FROM base AS slim
RUN apt-get update && apt-get install -y --no-install-recommends procps \
 && apt-get clean && rm -rf /var/lib/apt/lists/*
COPY --from=build --chown=hadoop:hadoop /opt/hadoop /opt/hadoop
USER hadoop

# Debian's JDK, relinked without debug symbols and the modules that no job needs.
FROM plain AS java
RUN mkdir -p /usr/share/man/man1 && apt-get update \
 && apt-get install -y --no-install-recommends binutils maven openjdk-25-jdk-headless
RUN jlink --output /usr/java --no-header-files --no-man-pages --add-modules \
      java.se,jdk.charsets,jdk.compiler,jdk.httpserver,jdk.jartool,jdk.jcmd,jdk.jdeps,jdk.localedata,jdk.management,jdk.naming.dns,jdk.net,jdk.security.auth,jdk.security.jgss,jdk.unsupported,jdk.zipfs \
 && find /usr/java -name '*.debuginfo' -delete && /usr/java/bin/java -Xshare:dump
COPY images/java/pom.xml /tmp/
# Java has its own trust store, which this brings in line with any certificates added to the base image.
RUN update-ca-certificates \
 && mvn --batch-mode --quiet --file /tmp/pom.xml dependency:copy-dependencies \
      -DoutputDirectory=/opt/java/hadoop-3.5.0/share/hadoop/common/lib

FROM base
RUN apt-get update \
 && apt-get install -y --no-install-recommends curl less nano procps python-is-python3 python3 vim-tiny \
 && apt-get clean && rm -rf /var/lib/apt/lists/*
COPY --from=java /usr/java /usr/java
COPY --from=java /opt/java /opt/java
ENV JAVA_HOME=/usr/java TUSKER_JAVA_DIR=/opt/java PATH=/opt/hadoop/bin:/usr/java/bin:$PATH
COPY --from=build --chown=hadoop:hadoop /opt/hadoop /opt/hadoop
RUN tusker java setup
USER hadoop
