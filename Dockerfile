FROM debian:bookworm-slim AS build
WORKDIR /src
COPY scripts/build scripts/common.sh scripts/
RUN scripts/build --packages-only
COPY . .
RUN scripts/package -DBUILD_TESTING=OFF

FROM debian:bookworm-slim
# More of Debian's packages for programs to import: --build-arg PACKAGES=python3-numpy
ARG PACKAGES=""
COPY --from=build /src/build/cloche_*.deb /tmp/
RUN useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin cloche \
    && install -d -o cloche -g cloche -m 700 /var/lib/cloche \
    && mkdir /etc/cloche \
    && apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        /tmp/cloche_*.deb ca-certificates curl $PACKAGES \
    && rm -rf /var/lib/apt/lists/* /tmp/cloche_*.deb

# Until a tenant has a key, the daemon makes one at start-up and prints a call that uses it.
ENV CLOCHE_SERVER_LISTEN=0.0.0.0:8080 \
    CLOCHE_AUTH_KEYLESS=generate \
    STATE_DIRECTORY=/var/lib/cloche
USER 10001:10001
# Runs on cpython need /tmp for their folders, also under --read-only.
VOLUME /var/lib/cloche /tmp
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
    CMD ["sh", "-c", "at=localhost:${CLOCHE_SERVER_LISTEN##*:}/readyz; curl -fs --noproxy '*' http://$at || curl -fsk --noproxy '*' https://$at"]
ENTRYPOINT ["cloche"]
CMD ["serve"]
