# Run `turnwire proto --out .` first.
FROM python:3.13-slim
WORKDIR /strategy
RUN python -m pip install --no-cache-dir grpcio grpcio-tools
COPY turnwire turnwire
RUN python -m grpc_tools.protoc -I . --python_out=. turnwire/*/v1/*.proto
COPY --chown=65532:65532 *.py ./
USER 65532:65532
ENTRYPOINT ["python"]
