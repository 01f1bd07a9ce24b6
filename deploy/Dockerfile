# From the project's root: docker build -f deploy/Dockerfile -t agent-debugger .

FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
# --build-arg EXTRAS='[clickhouse]' for AGENT_STORE_URL.
ARG EXTRAS=
# The build takes Node from PyPI for the dashboard. Neither Node nor pip is left in the environment.
RUN python -m venv --without-pip /opt/agent-debugger \
    && pip --python /opt/agent-debugger/bin/python install --no-cache-dir ".${EXTRAS}"

FROM python:3.13-slim
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /data --shell /usr/sbin/nologin agent-debugger \
    && install -d -o 10001 -g 10001 -m 0700 /data
COPY --from=build /opt/agent-debugger /opt/agent-debugger
# Off loopback, the first start makes an admin token and prints it once, unless AGENT_ADMIN_TOKEN is set.
ENV PATH=/opt/agent-debugger/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    AGENT_HOST=0.0.0.0 \
    AGENT_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 4200 4201 4317 4318
# http.client, unlike urllib, heeds no proxy variable. It sends no secret, so any certificate will do.
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s CMD ["python", "-c", "\
import http.client, os, ssl, sys; \
tls = {'context': ssl._create_unverified_context()} if os.environ.get('AGENT_TLS_CERT') else {}; \
connect = http.client.HTTPSConnection if tls else http.client.HTTPConnection; \
server = connect('127.0.0.1', int(os.environ.get('AGENT_PORT') or 4200), timeout=4, **tls); \
server.request('GET', '/health'); \
sys.exit(server.getresponse().status != 200)"]
ENTRYPOINT ["agent-debugger"]
CMD ["serve"]
