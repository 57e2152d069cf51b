FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
# Naming the target keeps the static C runtime away from build scripts and macros.
RUN target="$(rustc -vV | sed -n 's/^host: //p')" \
 && RUSTFLAGS="-C target-feature=+crt-static" cargo build --release --locked --target "$target" --bin turnwire \
 && mkdir -p /image/etc /store \
 && cp "target/$target/release/turnwire" /image/ \
 && echo "hosts: files dns" > /image/etc/nsswitch.conf \
 && rm -r target

FROM scratch
COPY --from=build /image/ /
COPY --from=build --chown=65532:65532 /store /store
USER 65532:65532
WORKDIR /store
ENV TURNWIRE_BIND=0.0.0.0
ENTRYPOINT ["/turnwire"]
