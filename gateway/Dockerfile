# From the repository's root: docker build -f gateway/Dockerfile -t factwalk-gateway .
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV VIRTUAL_ENV=/opt/factwalk UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
WORKDIR /source
COPY pyproject.toml constraints.txt ./
RUN uv venv $VIRTUAL_ENV && uv pip install --constraint constraints.txt --group gateway
COPY . .
RUN uv pip install --no-deps . && chmod -R a+rX $VIRTUAL_ENV

FROM python:3.11-slim-bookworm
COPY --from=build /opt/factwalk /opt/factwalk
ENV PATH=/opt/factwalk/bin:$PATH FACTWALK_HOST=0.0.0.0
# Without FACTWALK_DB, the store is a SQLite file in this folder.
RUN install -d -o 10001 -g 10001 /data
WORKDIR /data
USER 10001:10001
EXPOSE 8000
CMD ["factwalk", "serve"]
