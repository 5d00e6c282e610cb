# docker build --target cpu .    (the default)
# docker build --target gpu .    CUDA comes in wheels, so the host needs only the driver
FROM python:3.11-slim-bookworm AS base

FROM base AS builder
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_PROJECT_ENVIRONMENT=/opt/wattloom \
    UV_COMPILE_BYTECODE=1 \
    UV_NO_CACHE=1 \
    UV_PYTHON_DOWNLOADS=never
WORKDIR /source
COPY pyproject.toml uv.lock ./

# The dependencies come first, so that a change to the code does not download them again.
FROM builder AS build-cpu
RUN uv sync --locked --no-dev --no-install-project --extra postgres
COPY . .
RUN uv sync --locked --no-dev --no-editable --extra postgres

FROM builder AS build-gpu
RUN uv sync --locked --no-dev --no-install-project --extra postgres --extra gpu
COPY . .
RUN uv sync --locked --no-dev --no-editable --extra postgres --extra gpu

FROM base AS runtime
RUN useradd --create-home --uid 10001 wattloom
ENV PATH=/opt/wattloom/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    TF_CPP_MIN_LOG_LEVEL=3 \
    DO_NOT_TRACK=1 \
    PREFECT_SERVER_ANALYTICS_ENABLED=false \
    PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false \
    PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS=false \
    PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT=false
USER 10001
WORKDIR /home/wattloom
ENTRYPOINT ["wattloom"]

FROM runtime AS gpu
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=build-gpu /opt/wattloom /opt/wattloom

FROM runtime AS cpu
COPY --from=build-cpu /opt/wattloom /opt/wattloom
