ARG BASE=python:3.11-slim-bookworm
# "minilm" adds the encoder extra and that model, so that no container has to download it.
ARG ENCODER=""
# What the kernels are compiled for. "generic" runs anywhere; "x86-64-v3" needs AVX2.
ARG CPU=generic

FROM ${BASE} AS build
ARG ENCODER
ARG CPU
ARG PIP_INDEX_URL
ARG PIP_NO_INDEX
ARG PIP_FIND_LINKS
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/tools \
 && /opt/tools/bin/pip install uv==0.14.0 \
 && python -m venv --without-pip /opt/reviewrank
WORKDIR /source

COPY pyproject.toml uv.lock ./
RUN /opt/tools/bin/uv export --frozen --quiet --no-default-groups --no-emit-project \
      ${ENCODER:+--extra encoder} --output-file requirements.txt \
 && /opt/tools/bin/pip --python /opt/reviewrank/bin/python install \
      --require-hashes --only-binary :all: --requirement requirements.txt

COPY . .
RUN /opt/tools/bin/pip --python /opt/reviewrank/bin/python install --no-deps . \
 && NUMBA_CPU_NAME=${CPU} NUMBA_CPU_FEATURES="" \
      /opt/reviewrank/bin/python -m reviewrank_service.prebuilt
RUN [ -z "${ENCODER}" ] || HF_HOME=/opt/reviewrank/encoders /opt/reviewrank/bin/python -c \
      "from reviewrank_service.models.features.encoder import load_encoder; load_encoder('${ENCODER}')"

FROM ${BASE}
ARG ENCODER
ARG CPU
COPY --from=build /opt/reviewrank /opt/reviewrank
ENV PATH=/opt/reviewrank/bin:${PATH} \
    NUMBA_CPU_NAME=${CPU} \
    NUMBA_CPU_FEATURES="" \
    NUMBA_CACHE_LOCATOR_CLASSES=reviewrank_service.prebuilt.ReadOnlyCache \
    HF_HOME=/opt/reviewrank/encoders \
    HF_HUB_OFFLINE=1 \
    REVIEWRANK_ENCODER=${ENCODER}
USER 65532:65532
# 8080 is for JSON over HTTP, which REVIEWRANK_HTTP_LISTEN=0.0.0.0:8080 turns on.
EXPOSE 50051 8080 9464
ENTRYPOINT ["reviewrank"]
# This refuses to start until it is given TLS and a token or client authority, or the opt-out.
CMD ["serve", "--listen", "0.0.0.0:50051", "--metrics-listen", "0.0.0.0:9464"]
