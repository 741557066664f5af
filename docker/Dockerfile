# Built from the top of a checkout: docker build -f docker/Dockerfile -t millrace .
FROM debian:bookworm-slim AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jdk-headless maven gcc libc6-dev
COPY . /source
WORKDIR /source
RUN mvn -B -q -Dquick -Dmaven.test.skip package \
    && mkdir /opt/millrace \
    && tar -xzf tools/target/millrace-*.tar.gz -C /opt/millrace --strip-components=1 --no-same-owner

FROM debian:bookworm-slim
# Python runs hooks, curl checks readiness, and OpenSSL makes the trial's certificate.
RUN apt-get update \
    && apt-get install -y --no-install-recommends openjdk-17-jre-headless python3 curl openssl tini \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --create-home --shell /bin/bash alice
COPY --from=build /opt/millrace /opt/millrace
ENV PATH=/opt/millrace/bin:$PATH
VOLUME /var/lib/millrace
# Shepherds outlive their parents, so something must reap them.
ENTRYPOINT ["tini", "--"]
CMD ["millrace", "up", "--foreground"]
