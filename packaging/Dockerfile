# From the repository's root, for all controllers or for one:
#   docker build --file packaging/Dockerfile --tag tack:0.1.0 .
#   docker build --file packaging/Dockerfile --build-arg SERVICE=iam --tag tack-iam-controller:0.1.0 .
# `make image` needs no registry or daemon: it does the first stage's work on the host.

FROM rust:1-bookworm AS build
ARG SERVICE
WORKDIR /src
COPY . .
RUN packaging/rootfs.sh --service "$SERVICE" /rootfs

FROM scratch
COPY --from=build /rootfs /
LABEL org.opencontainers.image.title="Tack" org.opencontainers.image.licenses="Apache-2.0"
# A number, or the kubelet cannot tell that it is not root. Any other user works too.
USER 1000
ENTRYPOINT ["/bin/controller"]
