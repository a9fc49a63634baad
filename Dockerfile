# The server and the workers are one image. Add what your compiler's build needs with PACKAGES, or build on top of it.
FROM rust:1.95-trixie AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package optrack

# It has cargo, and a valgrind that reads the debug information of today's clang.
FROM rust:1.95-slim-trixie
ARG PACKAGES="build-essential cmake ninja-build python3"
# A repository in the project's folder belongs to a user of the host, and git would refuse to read it.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates curl git git-lfs openssh-client valgrind $PACKAGES \
    && rm -rf /var/lib/apt/lists/* \
    && git config --system --add safe.directory '*' \
    && useradd --uid 1000 --create-home optrack \
    && install --directory --owner optrack /work /host
COPY --from=build /source/target/release/optrack /usr/local/bin/
USER optrack
WORKDIR /work
EXPOSE 8080
ENTRYPOINT ["optrack"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
