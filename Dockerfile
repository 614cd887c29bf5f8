FROM debian:bookworm-slim AS build
WORKDIR /src
COPY scripts/build scripts/common.sh scripts/
RUN scripts/build --packages-only
COPY . .
RUN scripts/build -DBUILD_TESTING=OFF && cmake --install build --strip --prefix /opt/cloche

FROM debian:bookworm-slim
# More of Debian's packages for programs to import: --build-arg PACKAGES=python3-numpy
ARG PACKAGES=""
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
        ca-certificates curl libarchive13 libcurl4 libgmp10 libinih1 libjansson4 libmicrohttpd12 \
        libpq5 libseccomp2 libsodium23 libsqlite3-0 libunistring2 python3 $PACKAGES \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin cloche \
    && install -d -o cloche -g cloche -m 700 /var/lib/cloche
COPY --from=build /opt/cloche /usr/local

# Until a tenant has a key, the daemon makes one at start-up and prints a call that uses it.
ENV CLOCHE_SERVER_LISTEN=0.0.0.0:8080 \
    CLOCHE_AUTH_KEYLESS=generate \
    STATE_DIRECTORY=/var/lib/cloche
USER 10001:10001
VOLUME /var/lib/cloche
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=3s --start-period=10s \
    CMD ["sh", "-c", "at=localhost:${CLOCHE_SERVER_LISTEN##*:}/readyz; curl -fs --noproxy '*' http://$at || curl -fsk --noproxy '*' https://$at"]
ENTRYPOINT ["cloche"]
CMD ["serve"]
