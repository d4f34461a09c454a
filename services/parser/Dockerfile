# From the repository's root: docker build -f services/parser/Dockerfile -t factwalk-parser .
FROM python:3.11-slim-bookworm AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV VIRTUAL_ENV=/opt/factwalk UV_NO_CACHE=1 UV_COMPILE_BYTECODE=1
WORKDIR /source
COPY pyproject.toml constraints.txt ./
RUN uv venv $VIRTUAL_ENV && uv pip install --constraint constraints.txt --group parser
COPY src/factwalk/core/__init__.py src/factwalk/core/errors.py src/factwalk/core/spacy_model.py src/factwalk/core/
RUN XDG_CACHE_HOME=$VIRTUAL_ENV/cache PYTHONPATH=src $VIRTUAL_ENV/bin/python \
    -c "from factwalk.core.spacy_model import model_path; model_path()"
COPY . .
RUN uv pip install --no-deps . && chmod -R a+rX $VIRTUAL_ENV

FROM python:3.11-slim-bookworm
COPY --from=build /opt/factwalk /opt/factwalk
ENV PATH=/opt/factwalk/bin:$PATH XDG_CACHE_HOME=/opt/factwalk/cache FACTWALK_HOST=0.0.0.0
USER 10001:10001
EXPOSE 8001
CMD ["python", "-m", "factwalk.parser"]
