# From the repository's root: docker build --file deploy/Dockerfile --tag samedeal .
FROM python:3.13-slim AS build
WORKDIR /source
COPY deploy/requirements.txt deploy/
RUN python -m venv /opt/samedeal \
    && /opt/samedeal/bin/pip install --no-cache-dir --requirement deploy/requirements.txt
COPY pyproject.toml README.md ./
COPY docs/LICENSE docs/
COPY server server
COPY client/python client/python
COPY client/web client/web
RUN /opt/samedeal/bin/pip install --no-cache-dir --no-deps .

FROM python:3.13-slim
# Redis is for a container that is given no SAMEDEAL_REDIS_URL, and keeps its data in /data.
# A new volume gets the owner of the folder that it is mounted on, so the image has all three.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --no-create-home samedeal \
    && install --directory --owner samedeal --group samedeal --mode 700 /data /archive /backups
COPY --from=build /opt/samedeal /opt/samedeal
ENV PATH=/opt/samedeal/bin:$PATH \
    SAMEDEAL_HOST=0.0.0.0 \
    SAMEDEAL_PORT=8000 \
    SAMEDEAL_DATA_DIR=/data \
    SAMEDEAL_LOG_FORMAT=json
USER 10001:10001
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --start-period=30s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(f'http://127.0.0.1:{os.environ[\"SAMEDEAL_PORT\"]}/readyz', timeout=5)"]
ENTRYPOINT ["samedeal"]
CMD ["serve"]
