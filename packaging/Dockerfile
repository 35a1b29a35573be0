# From the repository's root:
#   docker build --file packaging/Dockerfile --build-arg SERVICE=iam --tag tack-iam-controller:0.1.0 .

FROM rust:1-bookworm AS build
ARG SERVICE
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package "tack-${SERVICE:?pass --build-arg SERVICE=iam, for example}-controller" \
    && cp "target/release/tack-${SERVICE}-controller" /controller

FROM debian:bookworm-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
# Charts, ACK's included, run ./bin/controller.
COPY --from=build /controller /bin/controller
# A number, or the kubelet cannot tell that it is not root. Any other user works too.
USER 1000
ENTRYPOINT ["/bin/controller"]
