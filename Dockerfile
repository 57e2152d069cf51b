# The workspace with its manifests and no code. Its content changes only with the dependencies.
FROM rust:1.95-bookworm AS skeleton
COPY . /src
WORKDIR /src
RUN for manifest in Cargo.toml */Cargo.toml */*/Cargo.toml; do \
      crate="${manifest%Cargo.toml}"; \
      mkdir -p "/skeleton/${crate}src/bin" "/skeleton/${crate}benches" || exit; \
      cp "$manifest" "/skeleton/$manifest" || exit; \
      echo '//! Empty.' > "/skeleton/${crate}src/lib.rs"; \
      for program in "$crate"src/main.rs "$crate"src/bin/*.rs "$crate"benches/*.rs; do \
        [ ! -e "$program" ] || echo 'fn main() {}' > "/skeleton/$program"; \
      done; \
    done \
 && cp Cargo.lock /skeleton

FROM rust:1.95-bookworm AS build
WORKDIR /src
# Naming the target below keeps the static C runtime away from build scripts and macros.
ENV RUSTFLAGS="-C target-feature=+crt-static"
# The dependencies get a layer of their own, so that an edit to our code does not compile them again.
COPY --from=skeleton /skeleton .
RUN cargo build --release --locked --target host-tuple --lib \
 && cargo clean --release --locked --target host-tuple --workspace
COPY . .
RUN cargo build --release --locked --target host-tuple --bin turnwire \
 && mkdir -p /image/etc /image/licences/glibc /store \
 && cp LICENSE-* /image/licences/ \
 && cp /usr/share/doc/libc6/copyright /usr/share/common-licenses/LGPL-2.1 /image/licences/glibc/ \
 && cp target/*/release/turnwire /image/ \
 && echo "hosts: files dns" > /image/etc/nsswitch.conf \
 && rm -r target

# The gateway, the strategies and the arena. It has nothing but the command and its licences.
FROM scratch AS server
COPY --from=build /image/ /
COPY --from=build --chown=65532:65532 /store /store
USER 65532:65532
WORKDIR /store
ENV TURNWIRE_BIND=0.0.0.0
ENTRYPOINT ["/turnwire"]

# For the commands that start other people's programs. Build it with --target entrants.
FROM debian:bookworm-slim AS entrants
RUN apt-get update \
 && apt-get install -y --no-install-recommends \
      default-jdk-headless g++ make nodejs python-is-python3 python3 python3-numpy racket \
 && rm -r /var/lib/apt/lists/* \
 && install -d -o 65532 -g 65532 /work
COPY --from=build /image/turnwire /usr/local/bin/
COPY --from=build /image/licences /licences
USER 65532:65532
WORKDIR /work
ENV HOME=/tmp LANG=C.UTF-8
ENTRYPOINT ["turnwire"]

# The last stage is what `docker build .` gives.
FROM server
